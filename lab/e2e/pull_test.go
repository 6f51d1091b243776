//go:build e2e

package e2e

import (
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"

	"flinklab/lab/internal/cache"
	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/images"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/versions"
)

// officialLayout is what lab must cope with in the official image: a user of its
// own, who owns /opt/flink, and an entrypoint that rewrites the configuration.
const officialLayout = `
id flink || useradd --uid 9999 --home-dir /opt/flink flink
rm -rf /opt/flink
cp -R /assembled /opt/flink
echo pulled >/opt/flink/ORIGIN
chmod -R a+rX /opt/flink
chown -R flink: /opt/flink
cat >/docker-entrypoint.sh <<'SCRIPT'
#!/bin/sh
echo 'rewritten.by: entrypoint' >/opt/flink/conf/config.yaml
exec "$@"
SCRIPT
chmod 755 /docker-entrypoint.sh
`

// This runs alone, because it sets the environment of the whole process.
func TestFullImagesFromARegistry(t *testing.T) {
	s := newSandbox(t)
	s.Lab("pull")
	quiet := registry.Logger(log.New(io.Discard, "", 0))
	onDisk := registry.WithBlobHandler(registry.NewDiskBlobHandler(t.TempDir()))
	server := httptest.NewServer(registry.New(quiet, onDisk))
	defer server.Close()
	mirror := server.Listener.Addr().String()
	t.Setenv("LAB_REGISTRY", mirror)
	t.Setenv("LAB_CACHE", t.TempDir())
	t.Setenv("LAB_IMAGES", "pull")
	release, err := versions.FindFlink("")
	s.Check(err)

	got := s.Try("lab", "up", "plaintext")
	if got.Code != 3 || !strings.Contains(got.Stderr, "cannot pull") ||
		!strings.Contains(got.Stderr, "LAB_IMAGES=build") {
		t.Fatalf("pulling from an empty registry: %+v", got)
	}
	official := mirror + "/library/flink:" + release.Version + "-java17"
	publish(s, fallBackToBuilding(s, release), official)

	s.Lab("up", "plaintext")
	checkRunsPulledFlink(s, "plaintext")
	s.Lab("run", "basic", "--name", "plaintext")
	s.Lab("down", "--purge")

	t.Setenv("LAB_IMAGES", "build")
	s.Lab("up", s.Write("custom.yaml", "preset: plaintext\nflink: {image: '"+official+"'}\n"))
	checkRunsPulledFlink(s, "custom")
	s.Lab("down", "--purge")

	services := strings.Fields(s.Run("docker", "images", "--format", imageName, "localhost/lab/services"))[0]
	got = s.Try("lab", "up", s.Write("other.yaml", "preset: plaintext\nflink: {image: '"+services+"'}\n"))
	if got.Code != 2 || !strings.Contains(got.Stderr, "has no /opt/flink") {
		t.Errorf("an image without Flink: %+v", got)
	}
}

func fallBackToBuilding(s *sandbox, release versions.Flink) images.FlinkImage {
	s.t.Helper()
	s.t.Setenv("LAB_IMAGES", "auto")
	defer s.t.Setenv("LAB_IMAGES", "pull")
	var notified atomic.Bool
	ctx := progress.With(s.t.Context(), func(event progress.Event) {
		if event.Kind == progress.Noticed && strings.Contains(event.Title, "Building from released packages") {
			notified.Store(true)
		}
	})
	e, err := engine.Connect(ctx)
	s.Check(err)
	c, err := cache.Open()
	s.Check(err)
	store, err := images.New(e, c)
	s.Check(err)
	flink, err := store.Flink(ctx, release, "")
	s.Check(err)
	// An engine that has pulled the real image has no need to build.
	if pulledEarlier := strings.Contains(flink.Name, "/flink:"); notified.Load() == pulledEarlier {
		s.t.Fatalf("auto chose %s, and its notice of building was given: %t", flink.Name, notified.Load())
	}
	return flink
}

// publish pushes an image to the registry and removes the local copy. The test's cleanup removes the pulled copy.
func publish(s *sandbox, flink images.FlinkImage, name string) {
	s.t.Helper()
	container := strings.TrimSpace(s.Run("docker", "create", "--user", "0", "--entrypoint", "sh",
		"--volume", flink.Home+":/assembled:ro", flink.Name, "-ec", officialLayout))
	defer s.Run("docker", "rm", container)
	s.Run("docker", "start", "--attach", container)
	id := strings.TrimSpace(s.Run("docker", "commit",
		"--change", `ENTRYPOINT ["/docker-entrypoint.sh"]`, "--change", `CMD ["help"]`, "--change", "USER flink",
		"--change", "WORKDIR /opt/flink", "--change", "ENV FLINK_HOME=/opt/flink", container, name))
	s.t.Cleanup(func() {
		_ = removeLabsUnder(s.Dir)          // the sandbox's own cleanup reports a failure
		_, _ = docker("rmi", "--force", id) // it is absent if the test failed before pulling
	})
	s.Run("docker", "push", "--quiet", name)
	s.Run("docker", "rmi", name)
}

func checkRunsPulledFlink(s *sandbox, lab string) {
	s.t.Helper()
	s.Lab("exec", "taskmanager1", "--", "test", "-x", "/docker-entrypoint.sh", "-a", "-f", "/opt/flink/ORIGIN")
	config, err := os.ReadFile(filepath.Join(s.Home, lab, "jobmanager", "conf", "config.yaml"))
	s.Check(err)
	if strings.Contains(string(config), "rewritten.by") {
		s.t.Error("the image's entrypoint ran")
	}
}
