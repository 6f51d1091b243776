package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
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
// An interrupt lets Compose finish: the engine goes on making what a killed one has asked for,
// and that would appear after the clean-up.
func (e *Engine) Compose(ctx context.Context, dir string, args ...string) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	running, kill := context.WithCancel(context.WithoutCancel(ctx))
	defer kill()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(composeGrace, kill) })()
	compose := e.composeCommand(running, args...)
	compose.Dir, compose.SysProcAttr = dir, ownProcessGroup()
	output, err := compose.CombinedOutput()
	if err == nil || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// Asking for the version costs a process, so it waits until something has gone wrong.
	if _, unfit := e.ComposeVersion(ctx); unfit != nil {
		return unfit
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
// One that has no number was built from source, and counts as new.
func (e *Engine) ComposeVersion(ctx context.Context) (string, error) {
	const advice = "Install the Compose plugin, version " + oldestCompose + " or later, so that `docker compose version` answers."
	output, err := e.composeCommand(ctx, "version", "--short").Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", errNoDocker()
	}
	if err != nil {
		return "", problem.Env("the Compose plugin of Docker is missing (the old docker-compose 1.x will not do)").Try(advice)
	}
	version := strings.TrimPrefix(strings.TrimSpace(string(output)), "v")
	if regexp.MustCompile(`^\d+\.\d`).MatchString(version) && !versions.AtLeast(version, oldestCompose) {
		return version, problem.Env("version %s of Docker Compose is too old", version).Try(advice)
	}
	return version, nil
}

// composeCommand starts the plugin itself where it can: through the CLI it is started twice.
func (e *Engine) composeCommand(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "docker", append([]string{"compose"}, args...)...)
	if plugin, ok := e.config.composePlugin(); ok {
		command = exec.CommandContext(ctx, plugin, args...)
	}
	// COMPOSE_FILE, COMPOSE_PROJECT_NAME and the like are meant for the user's own projects.
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "COMPOSE_") || strings.HasPrefix(variable, "DOCKER_DEFAULT_PLATFORM=")
	})
	return command
}

// composePlugin searches where the docker CLI does, in its order.
func (c cliConfig) composePlugin() (path string, ok bool) {
	for _, dir := range slices.Concat(c.PluginDirs, []string{
		filepath.Join(c.dir, "cli-plugins"),
		"/usr/local/lib/docker/cli-plugins", "/usr/local/libexec/docker/cli-plugins",
		"/usr/lib/docker/cli-plugins", "/usr/libexec/docker/cli-plugins",
	}) {
		if path, err := exec.LookPath(filepath.Join(dir, "docker-compose")); err == nil && filepath.IsAbs(path) {
			return path, true
		}
	}
	return "", false
}
