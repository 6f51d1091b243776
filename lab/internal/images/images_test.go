package images

import (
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
	fetcher := &Maven{checksums: map[string]string{}}
	if fetcher.verifyJar(artifacts[0], jar) == nil {
		t.Error("a shipped jar passed with the wrong content")
	}
	if err := fetcher.verifyJar(artifacts[1], jar); err != nil {
		t.Errorf("a user's jar has no pin: %v", err)
	}
	fetcher.Pin(map[string]string{"com.example:own:1": "0123"})
	if fetcher.verifyJar(artifacts[1], jar) == nil {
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

func TestErrorsHideLogins(t *testing.T) {
	err := problem.Env("at https://me:s3cret@mirror.test/").WithLog("via http://me:s3c@ret@proxy.test")
	p := problem.Of(withoutLogins(err))
	text := p.Error() + p.Log
	if strings.Contains(text, "s3c") || strings.Contains(text, "ret@") || !strings.Contains(text, "proxy.test") {
		t.Error(text)
	}
}

func TestMavenFailuresGetTheRightKind(t *testing.T) {
	for output, want := range map[string]problem.Kind{
		"[ERROR] Could not find artifact a:b:jar:1 in central\n":                      problem.BadInput,
		"[ERROR] Could not transfer artifact a:b:jar:1 from/to central: timed out\n":  problem.Environment,
		"[ERROR] COMPILATION ERROR : \n[ERROR] /work/src/A.java:[3,1] ';' expected\n": problem.Failed,
	} {
		err := mavenFailure(output)
		wantUnavailable := want != problem.Failed
		showsPath := strings.Contains(err.Error(), "/work/")
		if problem.Of(err).Kind != want || errors.Is(err, errUnavailable) != wantUnavailable || showsPath {
			t.Errorf("%q gives %v", output, err)
		}
	}
}

func TestAMirrorWithALoginIsStillKnownToBeUnavailable(t *testing.T) {
	const output = "Could not transfer artifact a:b:jar:1 from/to m (https://me:s3cret@mirror.test): timed out\n"
	err := withoutLogins(mavenFailure(output))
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
