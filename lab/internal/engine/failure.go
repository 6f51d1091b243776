package engine

import (
	"context"
	"errors"
	"io/fs"
	"os/exec"
	"runtime"
	"strings"

	"github.com/docker/docker/client"

	"flinklab/lab/internal/problem"
)

// failed describes the error of an API call, or returns nil. The action completes "cannot ...".
func failed(action string, err error) error {
	switch {
	case err == nil || errors.Is(err, context.Canceled):
		return err
	case client.IsErrConnectionFailed(err):
		return problem.Env("cannot %s: the Docker engine stopped answering", action).
			Try("Start Docker, then run the command again.").WithLog(err.Error())
	}
	return problem.Env("cannot %s: %w", action, err).Try("%s", adviceFor(err.Error()))
}

// adviceFor recognises problems of the engine's host by their text, because the API gives nothing else.
func adviceFor(message string) string {
	message = strings.ToLower(message)
	switch {
	case strings.Contains(message, "no space left on device"):
		return "The disk is full. Free some space (`lab prune` and `docker system df` help), " +
			"then run the command again."
	case strings.Contains(message, "address pool"):
		return "Docker has run out of network addresses. Take a lab down or run `lab prune`; " +
			"to run more labs at once, give default-address-pools smaller subnets in Docker's daemon.json."
	case strings.Contains(message, "exec format error"):
		return "The image is for another processor. Register an emulator with the engine " +
			"(on Debian: qemu-user-static)."
	case strings.Contains(message, "mounts denied"):
		return "Share LAB_HOME and LAB_CACHE with Docker Desktop, under Settings, Resources, File sharing."
	}
	return ""
}

func unreachable(at endpoint, err error) error {
	if errors.Is(err, fs.ErrPermission) {
		return problem.Env("no permission to use the Docker engine at %s", at).
			Try("Join the docker group with `sudo usermod -aG docker $USER`, then log in again.")
	}
	if _, lookErr := exec.LookPath("docker"); lookErr != nil {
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

// LastLine returns the last line of a program's output that is not blank, which is where most say why they failed.
func LastLine(output string) string {
	output = strings.TrimSpace(output)
	return strings.TrimSpace(output[strings.LastIndex(output, "\n")+1:])
}
