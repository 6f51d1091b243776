package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/versions"
)

// oldestCompose is the oldest release that lab supports.
const oldestCompose = "2.20"

// composeGrace is how long Compose may go on after an interrupt.
const composeGrace = 30 * time.Second

// PortTaken is the engine's message that a port to publish is in use.
type PortTaken string

func (p PortTaken) Error() string { return string(p) }

var portTaken = regexp.MustCompile(`(?i)port is already allocated|address already in use|ports are not available`)

// Compose runs `docker compose` in a folder. Its output is shown only in the error.
// After an interrupt, Compose gets time to finish. If it were killed, the engine would still create
// what Compose had asked for, and that would appear after the cleanup.
func (e *Engine) Compose(ctx context.Context, dir string, args ...string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	running, kill := context.WithCancel(context.WithoutCancel(ctx))
	defer kill()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(composeGrace, kill) })()
	compose := composeCommand(running, args...)
	compose.Dir = dir
	useOwnProcessGroup(compose)
	output, err := compose.CombinedOutput()
	if err == nil || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// Asking for the version starts another process, so it is done only after a failure.
	if _, versionErr := e.ComposeVersion(ctx); versionErr != nil {
		return versionErr
	}
	return composeFailure(string(output), err)
}

func composeFailure(output string, err error) error {
	reason := cmp.Or(LastLine(output), err.Error())
	if portTaken.MatchString(output) {
		return problem.Env("%w", PortTaken(reason)).Try("Run the command again.")
	}
	return problem.Env("docker compose failed: %s", reason).WithLog(output).Try("%s", adviceFor(output))
}

// ComposeVersion returns the version of Compose, and fails if it is missing or too old.
// A version that has no number was built from source, and counts as new.
func (e *Engine) ComposeVersion(ctx context.Context) (string, error) {
	const advice = "Install the Compose plugin, version " + oldestCompose + " or later, " +
		"so that `docker compose version` answers."
	output, err := composeCommand(ctx, "version", "--short").Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", errNoDocker()
	}
	if err != nil {
		return "", problem.Env("the Compose plugin of Docker is missing (the old docker-compose 1.x will not do)").
			Try(advice)
	}
	version := strings.TrimPrefix(strings.TrimSpace(string(output)), "v")
	if regexp.MustCompile(`^\d+\.\d`).MatchString(version) && !versions.AtLeast(version, oldestCompose) {
		return version, problem.Env("version %s of Docker Compose is too old", version).Try(advice)
	}
	return version, nil
}

// composeCommand prepares `docker compose`, without the variables that would change what it does to a lab.
func composeCommand(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "docker", append([]string{"compose"}, args...)...)
	// COMPOSE_FILE, COMPOSE_PROJECT_NAME and the like are meant for the user's own projects.
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "COMPOSE_") || strings.HasPrefix(variable, "DOCKER_DEFAULT_PLATFORM=")
	})
	return command
}
