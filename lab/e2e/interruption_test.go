//go:build e2e

package e2e

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

var cycles = flag.Int("cycles", 3, "how many up, scenario, down cycles TestFullCycles runs")

// interruptAfter signals lab once it has printed a line that holds text.
func interruptAfter(s *sandbox, signal syscall.Signal, text string, args ...string) {
	s.t.Helper()
	command := s.Command("lab", args...)
	progress, err := command.StderrPipe()
	s.Check(err)
	s.Check(command.Start())
	for lines := bufio.NewScanner(progress); lines.Scan(); {
		if strings.Contains(lines.Text(), text) {
			s.Check(command.Process.Signal(signal))
			text = "\n"
		}
	}
	_ = command.Wait()
	if code := command.ProcessState.ExitCode(); signal == syscall.SIGINT && code != 130 || code == 0 {
		s.t.Fatalf("lab %v exited with %d after %v", args, code, signal)
	}
}

func TestFullUpAfterAnInterruptedUp(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		for _, phase := range []string{"Get the images", "Write the lab's folder", "Start the containers"} {
			interruptAfter(s, signal, "✓ "+phase, "up", "kerberos")
			s.Lab("up", "kerberos")
			s.Lab("down", "--purge")
			s.Gone()
		}
	}
}

// killDown ends `lab down` with SIGKILL once it has removed something.
func killDown(s *sandbox) {
	before, err := leftOf(s.Home, "")
	s.Check(err)
	down := s.Command("lab", "down")
	s.Check(down.Start())
	s.Eventually("down to begin", time.Minute, func() error {
		if left, err := leftOf(s.Home, ""); err != nil || len(left) == len(before) {
			return errors.Join(err, errors.New("every container and network is there"))
		}
		return nil
	})
	_ = down.Process.Kill()
	_ = down.Wait()
}

func testPruneAfterAKilledRun(t *testing.T) {
	s := newSandbox(t)
	interruptAfter(s, syscall.SIGINT, "✓ Start the filter job", "run", "basic")
	s.Gone()
	interruptAfter(s, syscall.SIGKILL, "✓ Start the filter job", "run", "basic")
	s.Lab("prune")
	s.Gone()
	if labs := s.Lab("ls", "--json"); labs != "[]\n" {
		t.Errorf("labs left: %s", labs)
	}
}

func TestFullSeveralUpsAtOnce(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	var ups []*exec.Cmd
	for _, name := range []string{"one", "one", "two"} {
		up := s.Command("lab", "up", "sasl-plain", "--name", name)
		up.Stderr = &strings.Builder{}
		s.Check(up.Start())
		ups = append(ups, up)
	}
	for _, up := range ups {
		if err := up.Wait(); err != nil {
			t.Fatalf("%v: %v\n%s", up.Args, err, up.Stderr)
		}
	}
	s.Lab("produce", "--name", "one", "mine", s.Write("record", "x\n"))
	if s.Try("lab", "consume", "--name", "two", "mine").Code == 0 {
		t.Error("two labs share a topic")
	}
	if s.Lab("connect", "jaas", "--name", "one") == s.Lab("connect", "jaas", "--name", "two") {
		t.Error("two labs share a password")
	}
	if got := s.Try("lab", "status"); got.Code != 2 || !strings.Contains(got.Stderr, "--name") {
		t.Errorf("status with no name: %+v", got)
	}
}

func TestFullPortTakenBetweenChoosingAndBinding(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	up := s.Command("lab", "up", "plaintext")
	var progress strings.Builder
	up.Stderr = &progress
	s.Check(up.Start())
	s.Eventually("the ports to be chosen", time.Minute, func() error {
		env, _ := os.ReadFile(filepath.Join(s.Home, "plaintext", ".env"))
		port := regexp.MustCompile(`KAFKA1=(\d+)`).FindSubmatch(env)
		if port == nil {
			return errors.New("there is no .env")
		}
		blocker, err := net.Listen("tcp4", fmt.Sprintf("127.0.0.1:%s", port[1]))
		if err == nil {
			t.Cleanup(func() { _ = blocker.Close() })
		}
		return err
	})
	if err := up.Wait(); err != nil || !strings.Contains(progress.String(), "took one of the lab's ports") {
		t.Fatalf("%v\n%s", err, &progress)
	}
	s.Lab("produce", "works", s.Write("record", "x\n"))
}

// The first cycle's down is interrupted, and must lose nothing.
func TestFullCycles(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	for cycle := range max(*cycles, 2) {
		s.Lab("up", "kerberos")
		s.Lab("run", "basic", "--name", "kerberos")
		if cycle == 0 {
			s.Lab("produce", "kept", s.Write("record", "still here\n"))
			killDown(s)
		} else {
			s.Equal("the topic", s.Lab("consume", "kept"), "still here\n")
		}
		s.Lab("down")
		s.Gone()
	}
	s.Lab("down", "--purge")
	if _, err := os.Stat(filepath.Join(s.Home, "kerberos")); err == nil {
		t.Error("the lab's folder is left")
	}
}
