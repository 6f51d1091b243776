//go:build e2e && linux

package e2e

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"flinklab/lab/internal/cache"
	"flinklab/lab/internal/scripttest"
)

// The island gets every image of a lab but the one that is quickest to build, and the user's cache.
func TestFullUpAfterAnInterruptedBuildAndAFullDisk(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Lab("pull", "kerberos")
	s.Lab("render", "kerberos", "-o", "rendered")
	images := strings.Fields(s.Run("docker", "compose", "--project-directory", "rendered", "config", "--images"))
	images = slices.DeleteFunc(images, func(name string) bool { return strings.Contains(name, "/services:") })
	debian := s.Run("docker", "images", "--format", imageName, "localhost/lab/debian:bookworm-*")
	images = append(images, strings.Fields(debian)...)
	shared, err := cache.Open()
	s.Check(err)

	i := newIsland(t)
	s.Run("sh", append([]string{"-c", `docker save "$@" | docker --host "$0" load`, i.socket()}, images...)...)
	proxy := newProxy(i.sandbox, i.Listen())
	i.Env = slices.Concat(i.Env, proxy.env, []string{
		"LAB_CACHE=" + filepath.Dir(shared.Dir()), "LAB_IMAGES=" + os.Getenv("LAB_IMAGES"),
	})
	loaded := i.Run("docker", "images", "--all", "--quiet")

	if code := interruptBuild(i, proxy, syscall.SIGINT); code != 130 {
		t.Errorf("Ctrl-C gave the exit code %d", code)
	}
	i.Equal("containers after Ctrl-C", i.Run("docker", "ps", "--all", "--quiet"), "")
	interruptBuild(i, proxy, syscall.SIGKILL)
	i.Equal("images after both", i.Run("docker", "images", "--all", "--quiet"), loaded)

	i.Check(os.Mkdir(i.Home, 0o700))
	i.Run("mount", "-t", "tmpfs", "-o", "size=20m", "tmpfs", i.Home)
	i.Fails(3, []string{"Build the image services", "no space left", "LAB_HOME"}, "lab", "up", "kerberos")
	i.Run("mount", "-o", "remount,size=3g", i.Home)
	i.Run("lab", "up", "kerberos")

	wantAll(t, i.Run("lab", "prune"), "Removed container")
	i.Run("lab", "run", "basic", "--name", "kerberos")
	i.Run("lab", "down", "--purge")
	i.Equal("what is left", i.Run("docker", "ps", "--all", "--quiet")+i.Run("ls", i.Home), "")
}

// interruptBuild signals lab up once apt is downloading, and returns its exit code.
func interruptBuild(i *island, proxy *proxy, signal syscall.Signal) int {
	i.t.Helper()
	proxy.requests.Store(0)
	up := i.Command("lab", "up", "kerberos")
	i.Check(up.Start())
	i.Eventually("the build to begin", 2*time.Minute, func() error {
		if proxy.requests.Load() == 0 {
			return errors.New("nothing has gone through the proxy")
		}
		return nil
	})
	i.Check(up.Process.Signal(signal))
	code, err := scripttest.ExitCode(up.Wait())
	i.Check(err)
	return code
}
