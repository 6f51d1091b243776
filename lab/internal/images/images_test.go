package images

import (
	"encoding/xml"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/versions"
)

func TestImageNamesFollowTheirRecipes(t *testing.T) {
	plain := java(17, "amd64").with("kafka", "4", "kafka.sh", "kraft")
	otherJars := plain
	otherJars.inputs = []string{"another:jar:1"}
	names := map[string]bool{}
	for _, r := range []recipe{
		plain, otherJars,
		java(17, "arm64").with("kafka", "4", "kafka.sh", "kraft"),
		java(11, "amd64").with("kafka", "4", "kafka.sh", "kraft"),
		java(17, "amd64").with("kafka", "4", "kafka.sh", "zookeeper"),
	} {
		if names[r.name()] {
			t.Errorf("two recipes are named %s", r.name())
		}
		names[r.name()] = true
	}
}

func TestEveryReleaseHasADebianWithItsJava(t *testing.T) {
	var releases []versions.Release
	for _, f := range versions.AllFlink() {
		releases = append(releases, f.Release)
	}
	for _, k := range versions.AllKafka() {
		releases = append(releases, k.Release)
	}
	for _, r := range releases {
		if java(r.Java, "amd64").release() == "" {
			t.Errorf("%s needs Java %d", r.Version, r.Java)
		}
	}
}

func TestAnAlteredJarIsRefused(t *testing.T) {
	jar := filepath.Join(t.TempDir(), "a.jar")
	artifacts, err := parseArtifacts([]string{versions.AllFlink()[0].SQLConnector[0], "com.example:own:1"})
	if err := errors.Join(err, os.WriteFile(jar, []byte("altered"), 0o600)); err != nil {
		t.Fatal(err)
	}
	store := &Store{pinned: map[string]string{}}
	if store.verifyJar(artifacts[0], jar) == nil {
		t.Error("a shipped jar passed with the wrong content")
	}
	if err := store.verifyJar(artifacts[1], jar); err != nil {
		t.Errorf("a user's jar has no pin: %v", err)
	}
	store.Pin(map[string]string{"com.example:own:1": "0123"})
	if store.verifyJar(artifacts[1], jar) == nil {
		t.Error("a service's jar passed with the wrong content")
	}
}

func TestCoordinatesCannotNameAPathOrMarkup(t *testing.T) {
	for _, text := range []string{"a:b", "..:b:1", "a:b/c:1", "a:b:1</version>", "a:b:${x}", "a:b:[1,2)"} {
		if _, err := parseArtifacts([]string{text}); err == nil {
			t.Errorf("accepted %q", text)
		}
	}
}

func TestMavenGetsTheProxy(t *testing.T) {
	environment := map[string]string{"HTTPS_PROXY": "me:a%3C%26b@proxy.test:3128", "no_proxy": "localhost, .corp.test"}
	type proxy struct {
		Host     string `xml:"host"`
		Port     string `xml:"port"`
		Password string `xml:"password"`
		Direct   string `xml:"nonProxyHosts"`
	}
	var got struct {
		Proxies []proxy `xml:"proxies>proxy"`
	}
	err := xml.Unmarshal([]byte(mavenProxies(func(name string) string { return environment[name] })), &got)
	want := proxy{"proxy.test", "3128", "a<&b", "localhost|*.localhost|corp.test|*.corp.test"}
	if err != nil || len(got.Proxies) != 1 || got.Proxies[0] != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestOnlyALoopbackMirrorGetsTheHostsNetwork(t *testing.T) {
	for text, want := range map[string]bool{
		"export https_proxy='http://me:pw@127.0.0.1:3128'\n": true,
		"export http_proxy='localhost:3128'\n":               true,
		"<url>http://localhost:8081/maven</url>":             true,
		"export no_proxy='localhost,127.0.0.1'\n":            false,
		"<url>https://mirror.test/maven</url>":               false,
	} {
		if got := (settings{"file": text}).nameLoopback(); got != want {
			t.Errorf("%q: %t", text, got)
		}
	}
}

func TestErrorsHideLogins(t *testing.T) {
	p := problem.Of(withoutLogins(problem.Env("at https://me:s3cret@mirror.test/").WithLog("via http://me:s3c@ret@proxy.test")))
	if text := p.Error() + p.Log; strings.Contains(text, "s3c") || strings.Contains(text, "ret@") || !strings.Contains(text, "proxy.test") {
		t.Error(text)
	}
}

func TestMavenFailuresAreSorted(t *testing.T) {
	for output, want := range map[string]problem.Kind{
		"[ERROR] Could not find artifact a:b:jar:1 in central\n":                      problem.BadInput,
		"[ERROR] Could not transfer artifact a:b:jar:1 from/to central: timed out\n":  problem.Environment,
		"[ERROR] COMPILATION ERROR : \n[ERROR] /work/src/A.java:[3,1] ';' expected\n": problem.Failed,
	} {
		err := mavenFailure(output)
		if problem.Of(err).Kind != want || errors.Is(err, errUnavailable) == (want == problem.Failed) || strings.Contains(err.Error(), "/work/") {
			t.Errorf("%q gives %v", output, err)
		}
	}
}

func TestAMirrorWithALoginIsStillKnownToBeUnavailable(t *testing.T) {
	err := withoutLogins(mavenFailure("Could not transfer artifact a:b:jar:1 from/to m (https://me:s3cret@mirror.test): timed out\n"))
	if !errors.Is(err, errUnavailable) || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("got %v", err)
	}
}

func TestReadProject(t *testing.T) {
	project := fstest.MapFS{"src/target/A.java": {}, "target/old.jar": {}, ".git/HEAD": {}}
	if _, err := readProject(project); err == nil {
		t.Error("accepted a project with no pom.xml")
	}
	project["pom.xml"] = &fstest.MapFile{Data: []byte("<project/>")}
	if files, err := readProject(project); err != nil || len(files) != 2 {
		t.Errorf("got %v, %v", files, err)
	}
	project["big"] = &fstest.MapFile{Data: make([]byte, maxSourceBytes)}
	if _, err := readProject(project); err == nil {
		t.Error("accepted a project over the limit")
	}
}
