// Package engine talks to the Docker engine that the docker CLI would use, and runs Compose against it.
package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/docker/docker/client"

	"flinklab/lab/internal/problem"
)

const answerLimit = 20 * time.Second

// Engine is a connection to a local Docker engine. It is safe for concurrent use.
type Engine struct {
	api      *client.Client
	config   cliConfig
	hostUser func() string
}

// Connect finds the engine as the docker CLI does, and checks that it answers.
func Connect(ctx context.Context) (*Engine, error) {
	config, err := readCLIConfig()
	if err != nil {
		return nil, err
	}
	at, err := config.endpoint()
	if err != nil {
		return nil, err
	}
	if !at.isLocal() {
		return nil, problem.Env("the Docker engine at %s is on another machine, where a lab's folder cannot be mounted", at).
			Try("Run lab on that machine, or choose a local engine: unset DOCKER_HOST, or run `docker context use default`.")
	}
	api, err := client.NewClientWithOpts(at.clientOptions()...)
	if err != nil {
		return nil, problem.Env("cannot use the Docker engine at %s: %w", at, err).Try("Check DOCKER_HOST and `docker context ls`.")
	}
	limited, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	ping, err := api.Ping(limited)
	if err != nil {
		return nil, unreachable(at, err)
	}
	if ping.OSType == "windows" {
		return nil, problem.Env("the Docker engine runs Windows containers").Try("Switch Docker Desktop to Linux containers.")
	}
	api.NegotiateAPIVersionPing(ping)
	e := &Engine{api: api, config: config}
	e.hostUser = sync.OnceValue(func() string { return e.findHostUser(context.WithoutCancel(ctx)) })
	return e, nil
}

func unreachable(at endpoint, err error) error {
	if errors.Is(err, fs.ErrPermission) {
		return problem.Env("no permission to use the Docker engine at %s", at).
			Try("Join the docker group with `sudo usermod -aG docker $USER`, then log in again.")
	}
	if _, missing := exec.LookPath("docker"); missing != nil {
		return errNoDocker()
	}
	start := "Start Docker Desktop"
	if runtime.GOOS == "linux" {
		start = "Start it with `sudo systemctl start docker`"
	}
	return problem.Env("no Docker engine answers at %s", at).
		Try("%s, or choose another with `docker context use`.", start).WithLog(err.Error())
}

func errNoDocker() error {
	return problem.Env("Docker is not installed: there is no docker command").
		Try("Install Docker Engine with its Compose plugin, or Docker Desktop.")
}

// failed describes the error of an API call, or returns nil. Doing completes "cannot ...".
func failed(doing string, err error) error {
	switch {
	case err == nil || errors.Is(err, context.Canceled):
		return err
	case client.IsErrConnectionFailed(err):
		return problem.Env("cannot %s: the Docker engine stopped answering", doing).
			Try("Start Docker, then run the command again.").WithLog(err.Error())
	}
	p := problem.Env("cannot %s: %w", doing, err)
	p.Next = cureFor(err.Error())
	return p
}

// cureFor knows the faults of an engine's host by their wording, which is all that the API gives.
func cureFor(message string) string {
	message = strings.ToLower(message)
	switch {
	case strings.Contains(message, "no space left on device"):
		return "The disk is full. Free some space (`lab prune` and `docker system df` help), then run the command again."
	case strings.Contains(message, "address pool"):
		return "Docker has run out of network addresses. Take a lab down or run `lab prune`; to run more labs at once, " +
			"give default-address-pools smaller subnets in Docker's daemon.json."
	case strings.Contains(message, "exec format error"):
		return "The image is for another processor. Register an emulator with the engine (on Debian: qemu-user-static)."
	case strings.Contains(message, "mounts denied"):
		return "Share LAB_HOME and LAB_CACHE with Docker Desktop, under Settings, Resources, File sharing."
	}
	return ""
}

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
