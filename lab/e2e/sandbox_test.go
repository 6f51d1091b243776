//go:build e2e

package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"flinklab/lab/internal/scripttest"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/wait"
)

// sandbox is a working folder with a LAB_HOME of its own. Its labs are removed when the test ends.
type sandbox struct {
	t *testing.T
	// Dir is where commands run, and Home is their LAB_HOME.
	Dir, Home string
	// Env is added to the user's environment.
	Env []string
	// Process, if set, holds the attributes of each command, such as its user.
	Process *syscall.SysProcAttr
}

// outcome is how a command ended.
type outcome struct {
	Stdout, Stderr string
	Code           int
}

func newSandbox(t *testing.T) *sandbox {
	t.Helper()
	dir := t.TempDir()
	t.Cleanup(func() {
		if err := removeLabsUnder(dir); err != nil {
			t.Error(err)
		}
	})
	return &sandbox{t: t, Dir: dir, Home: filepath.Join(dir, ".labs")}
}

// Command prepares a program, such as "lab", to run in the sandbox until the test ends.
func (s *sandbox) Command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(s.t.Context(), program, args...)
	command.Dir = s.Dir
	command.Env = append(append(os.Environ(), "LAB_HOME="+s.Home), s.Env...)
	command.SysProcAttr = s.Process
	return command
}

// Try runs a program to its end, whatever its exit code.
func (s *sandbox) Try(program string, args ...string) outcome {
	s.t.Helper()
	var stdout, stderr strings.Builder
	command := s.Command(program, args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	code, err := scripttest.ExitCode(command.Run())
	if err != nil {
		s.t.Fatal(err)
	}
	return outcome{Stdout: stdout.String(), Stderr: stderr.String(), Code: code}
}

// Run runs a program that must succeed, and returns its standard output.
func (s *sandbox) Run(program string, args ...string) string {
	s.t.Helper()
	got := s.Try(program, args...)
	if got.Code != 0 {
		s.t.Fatalf("%s %s: exit code %d\n%s%s", program, strings.Join(args, " "), got.Code, got.Stdout, got.Stderr)
	}
	return got.Stdout
}

// Lab runs a lab command that must succeed, and returns its standard output.
func (s *sandbox) Lab(args ...string) string {
	s.t.Helper()
	return s.Run("lab", args...)
}

// OnlyLab opens the sandbox's one lab in this process.
func (s *sandbox) OnlyLab() *stack.Lab {
	s.t.Helper()
	host, err := stack.Open(s.t.Context())
	s.Check(err)
	host.Home = s.Home
	lab, err := host.Find(s.t.Context(), "")
	s.Check(err)
	return lab
}

// Write makes a file under Dir and returns its path.
func (s *sandbox) Write(name, content string) string {
	s.t.Helper()
	path := filepath.Join(s.Dir, name)
	s.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	s.Check(os.WriteFile(path, []byte(content), 0o644))
	return path
}

// Append adds text to the end of a file that exists.
func (s *sandbox) Append(path, text string) {
	s.t.Helper()
	content, err := os.ReadFile(path)
	s.Check(err)
	s.Check(os.WriteFile(path, append(content, text...), 0o600))
}

// Eventually polls until probe returns nil.
func (s *sandbox) Eventually(what string, limit time.Duration, probe func() error) {
	s.t.Helper()
	s.Check(wait.For(s.t.Context(), what, limit, func(context.Context) error { return probe() }))
}

// Gone checks that no container, network or volume of the sandbox's labs is left.
func (s *sandbox) Gone() {
	s.t.Helper()
	left, err := leftOf(s.Home, "")
	s.Check(err)
	if len(left) > 0 {
		s.t.Fatalf("left in the engine: %v", left)
	}
}

// Check ends the test if err is not nil.
func (s *sandbox) Check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
