package engine

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"flinklab/lab/internal/problem"
)

// configure gives the test a docker CLI folder of its own, with these files.
func configure(t *testing.T, files map[string]string) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("DOCKER_CONFIG", dir)
	for _, name := range []string{"DOCKER_HOST", "DOCKER_CONTEXT", "DOCKER_CERT_PATH"} {
		t.Setenv(name, "")
	}
	for name, text := range files {
		path := filepath.Join(dir, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700))
		if err != nil {
			t.Fatal(err)
		}
	}
}

func metaOf(context string) string {
	return fmt.Sprintf("contexts/meta/%x/meta.json", sha256.Sum256([]byte(context)))
}

func TestTheEngineIsChosenAsTheCLIChoosesIt(t *testing.T) {
	configure(t, map[string]string{
		"config.json":     `{"currentContext": "current"}`,
		metaOf("current"): `{"Endpoints": {"docker": {"Host": "unix:///current"}}}`,
		metaOf("named"):   `{"Endpoints": {"docker": {"Host": "unix:///named"}}}`,
	})
	for _, step := range []struct{ variable, value, want string }{
		{"DOCKER_HOST", "", "unix:///current"},
		{"DOCKER_CONTEXT", "missing", ""},
		{"DOCKER_CONTEXT", "named", "unix:///named"},
		{"DOCKER_HOST", "unix:///variable", "unix:///variable"},
	} {
		t.Setenv(step.variable, step.value)
		config, err := readCLIConfig()
		if err != nil {
			t.Fatal(err)
		}
		if got, err := config.endpoint(); got.host != step.want || (err != nil) != (step.want == "") {
			t.Errorf("with %s=%s: %q, %v", step.variable, step.value, got.host, err)
		}
	}
}

func TestAContextHasItsOwnCertificates(t *testing.T) {
	configure(t, map[string]string{metaOf("secure"): `{"Endpoints": {"docker": {"Host": "tcp://localhost:1"}}}`})
	dir := os.Getenv("DOCKER_CONFIG")
	want := filepath.Join(dir, "contexts", "tls", fmt.Sprintf("%x", sha256.Sum256([]byte("secure"))), "docker")
	if got, err := (cliConfig{dir: dir}).contextEndpoint("secure"); err != nil || got.certs != want {
		t.Errorf("got %q, %v, want %q", got.certs, err, want)
	}
}

func TestIsLocal(t *testing.T) {
	for host, want := range map[string]bool{
		"unix:///docker.sock": true, "npipe:////./pipe/engine": true,
		"tcp://localhost:1": true, "tcp://127.0.0.1:1": true, "tcp://[::1]:1": true,
		"ssh://me@engine.invalid": false, "tcp://engine.invalid:1": false,
	} {
		if got := (endpoint{host: host}).isLocal(); got != want {
			t.Errorf("%s: local is %t", host, got)
		}
	}
}

func TestComposeFailuresNameTheFix(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the fake docker command is a shell script")
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Api-Version", "1.41")
	}))
	defer server.Close()
	for _, c := range []struct {
		version, output, want string
		portTaken             bool
	}{
		{"exit 1", "unknown command", "is missing", false},
		{"echo v2.3.3", "unknown flag", "2.3.3 of Docker Compose is too old", false},
		{"echo dev", "all predefined address pools have been fully subnetted", "default-address-pools", false},
		{
			"echo 5.0.0", "could not find an available, non-overlapping IPv4 address pool",
			"default-address-pools", false,
		},
		{"echo 2.20.0-desktop.1", "Bind for 127.0.0.1:7081 failed: port is already allocated", "7081", true},
	} {
		const script = "#!/bin/sh\nif [ $2 = version ]; then %s; exit; fi\necho '%s'\nexit 1\n"
		configure(t, map[string]string{"bin/docker": fmt.Sprintf(script, c.version, c.output)})
		t.Setenv("PATH", filepath.Join(os.Getenv("DOCKER_CONFIG"), "bin"))
		t.Setenv("DOCKER_HOST", "tcp://"+server.Listener.Addr().String())
		e, err := Connect(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		err = e.Compose(t.Context(), t.TempDir(), "up")
		p := problem.Of(err)
		_, portTaken := errors.AsType[PortTaken](err)
		if p.Kind != problem.Environment || !strings.Contains(p.Error()+p.Next, c.want) || portTaken != c.portTaken {
			t.Errorf("%s: %v. %s", c.output, err, p.Next)
		}
	}
}
