//go:build unix

package engine

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// useOwnProcessGroup keeps the terminal's Ctrl-C from reaching a command. When the command's context ends,
// the whole group is killed, because the docker CLI runs Compose as a child process.
func useOwnProcessGroup(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error {
		err := syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		if errors.Is(err, syscall.ESRCH) {
			return os.ErrProcessDone
		}
		return err
	}
}
