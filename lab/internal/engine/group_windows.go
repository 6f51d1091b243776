package engine

import "syscall"

// ownProcessGroup keeps the console's Ctrl-C from reaching a child process.
func ownProcessGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
