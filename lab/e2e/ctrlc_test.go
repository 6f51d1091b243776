//go:build e2e

package e2e

import (
	"errors"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// A terminal sends Ctrl-C to the whole process group, and so to Compose too.
func TestQuickCtrlCWhileTheLabIsMade(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	run := s.Command("lab", "run", "basic")
	run.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	s.Check(run.Start())
	s.Eventually("the first network", 10*time.Minute, func() error {
		if left, err := leftOf(s.Home, ""); err != nil || len(left) == 0 {
			return errors.Join(err, errors.New("there is none"))
		}
		return nil
	})
	// `timeout` sends its signal twice, and that must not count as a second Ctrl-C.
	s.Check(errors.Join(run.Process.Signal(syscall.SIGINT), syscall.Kill(-run.Process.Pid, syscall.SIGINT)))
	_ = run.Wait()
	if code := run.ProcessState.ExitCode(); code != 130 {
		t.Errorf("exit code %d, want 130", code)
	}
	s.Gone()
	if left, _ := filepath.Glob(filepath.Join(s.Home, "[a-z]*")); len(left) > 0 {
		t.Errorf("left in LAB_HOME: %v", left)
	}
}
