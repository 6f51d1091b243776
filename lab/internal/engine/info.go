package engine

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
)

// Info describes the engine and the machine, real or virtual, that it runs on.
type Info struct {
	Address, Version string
	// Arch is the processor, as Go names it.
	Arch     string
	CPUs     int
	Memory   int64
	DataDir  string
	Rootless bool
}

// Info asks the engine about itself.
func (e *Engine) Info(ctx context.Context) (Info, error) {
	info, err := e.api.Info(ctx)
	if err != nil {
		return Info{}, failed("ask the engine about itself", err)
	}
	return Info{
		Address: e.api.DaemonHost(), Version: info.ServerVersion,
		Arch: strings.NewReplacer("x86_64", "amd64", "aarch64", "arm64").Replace(info.Architecture),
		CPUs: info.NCPU, Memory: info.MemTotal, DataDir: info.DockerRootDir,
		Rootless: slices.Contains(info.SecurityOptions, "name=rootless"),
	}, nil
}

// HostUser returns the "uid:gid" under which a container writes files that belong to the host's user.
func (e *Engine) HostUser() string { return e.hostUser() }

func (e *Engine) findHostUser(ctx context.Context) string {
	if runtime.GOOS == "windows" {
		return "1000:1000" // Windows has no uids, and its shared folders accept any
	}
	if os.Getuid() != 0 {
		// A rootless engine maps the containers' root to the host's user.
		if info, err := e.Info(ctx); err == nil && info.Rootless {
			return "0:0"
		}
	}
	return fmt.Sprintf("%d:%d", os.Getuid(), os.Getgid())
}
