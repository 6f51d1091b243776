//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

// killWhen starts lab, and ends it with SIGKILL once a container with that label runs.
func killWhen(s *sandbox, label func(*exec.Cmd) string, args ...string) {
	s.t.Helper()
	command := s.Command("lab", args...)
	s.Check(command.Start())
	s.Eventually("a container of lab "+args[0], 5*time.Minute, func() error {
		if s.Run("docker", "ps", "--quiet", "--filter", "label="+label(command)) == "" {
			return errors.New("none runs")
		}
		return nil
	})
	s.Check(command.Process.Kill())
	if command.Wait() == nil {
		s.t.Fatal("lab ended before it was killed")
	}
}

func wantAll(t *testing.T, output string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("no %q in:\n%s", text, output)
		}
	}
}

// Any prune removes the container of an interrupted download, so the tests that prune hold this mutex.
var pruning sync.Mutex

func TestFullPrune(t *testing.T) {
	t.Parallel()
	t.Run("downloads", testDownloads)
	t.Run("leftovers", testPruneFindsOnlyLeftovers)
	t.Run("killed run", testPruneAfterAKilledRun)
}

// Downloading into an empty cache is slow, so one test has it go through a company's proxy, be killed and be damaged.
func testDownloads(t *testing.T) {
	s := newSandbox(t)
	s.Lab("pull")
	cache := t.TempDir()
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	s.Check(err)
	proxy := newProxy(s, listener)
	s.Env = append(proxy.env, "LAB_CACHE="+cache, "LAB_IMAGES=build")
	render := []string{"render", "plaintext", "--stock", "-o", "out"}
	pruning.Lock()
	unlock := sync.OnceFunc(pruning.Unlock)
	defer unlock()
	killWhen(s, func(lab *exec.Cmd) string { return fmt.Sprint("lab.oneoff.pid=", lab.Process.Pid) }, render...)
	s.Lab(render...)
	if proxy.requests.Swap(0) == 0 {
		t.Error("the downloads did not go through the proxy")
	}
	wantAll(t, s.Lab("prune"), "Removed container", "Removed folder")
	scratch, _ := filepath.Glob(filepath.Join(cache, "*", "scratch", "*"))
	if len(scratch) > 0 || s.Lab("prune") != "" {
		t.Errorf("prune left %v", scratch)
	}
	unlock()

	jars, _ := filepath.Glob(filepath.Join(cache, "*", "entries", "jar-*sql-connector*", "files", "*.jar"))
	repository := filepath.Join(cache, "*", "workspaces", "*")
	originals, _ := filepath.Glob(filepath.Join(repository, "org", "apache", "flink", "*sql-connector*", "*", "*.jar"))
	if len(jars) != 1 || len(originals) != 1 {
		t.Fatalf("the connector is at %v and %v", jars, originals)
	}
	s.Check(errors.Join(os.Truncate(jars[0], 1000), os.Truncate(originals[0], 1000)))
	got := s.Try("lab", "render", "plaintext", "--stock", "-o", "again")
	wantAll(t, got.Stderr, "is damaged")
	if proxy.requests.Load() == 0 {
		t.Error("Maven did not go through the proxy")
	}
	inLib := filepath.Join("jobmanager", "lib", filepath.Base(jars[0]))
	s.Run("cmp", filepath.Join("out", inLib), filepath.Join("again", inLib))
}

func testPruneFindsOnlyLeftovers(t *testing.T) {
	s, neighbour := newSandbox(t), newSandbox(t)
	killWhen(s, func(*exec.Cmd) string { return "lab.home=" + s.Home }, "run", "basic")
	s.Lab("up", "plaintext", "--name", "deleted")
	s.Lab("up", "plaintext", "--name", "mine")
	s.Run("docker", append([]string{"kill"}, strings.Fields(s.Run("docker", "ps", "--quiet",
		"--filter", "label=lab.home="+s.Home, "--filter", "label=lab.name=deleted"))...)...)
	s.Check(os.RemoveAll(filepath.Join(s.Home, "deleted")))

	before, err := leftOf(s.Home, "")
	s.Check(err)
	wantAll(t, s.Lab("prune", "--dry-run"), "Would remove lab", "Would remove container", "Would remove network")
	neighbour.Lab("prune")
	if after, err := leftOf(s.Home, ""); err != nil || len(after) < len(before) {
		t.Fatalf("a dry run or another home's prune removed something: %v became %v, %v", before, after, err)
	}

	s.Lab("prune")
	s.Lab("run", "basic", "--name", "mine")
	s.Lab("down", "--purge")
	s.Gone()
	if folders, _ := filepath.Glob(filepath.Join(s.Home, "*", "compose.yaml")); len(folders) > 0 {
		t.Errorf("left %v", folders)
	}
}
