package engine

import (
	"os/exec"
	"syscall"
	"time"
)

// useOwnProcessGroup keeps the console's Ctrl-C from reaching a command.
func useOwnProcessGroup(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	// Killing the docker CLI may leave Compose running, with the output pipe still open.
	command.WaitDelay = 5 * time.Second
}
