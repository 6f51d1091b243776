//go:build unix

package engine

import "syscall"

// ownProcessGroup keeps the terminal's Ctrl-C from reaching a child process.
func ownProcessGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
