// Package compose runs a lab with Docker Compose. Compose makes the containers; the engine's API does the rest.
package compose

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/containerd/errdefs"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/workdir"
)

const (
	projectLabel = "com.docker.compose.project"
	serviceLabel = "com.docker.compose.service"
	oneOffLabel  = "com.docker.compose.oneoff"
)

// project is the Compose project in a lab's folder.
type project struct {
	engine *engine.Engine
	dir    workdir.Dir
}

// New returns the runtime of the lab in dir.
func New(e *engine.Engine, dir workdir.Dir) runtime.Runtime { return project{e, dir} }

func (p project) labels() map[string]string { return map[string]string{projectLabel: p.dir.Project()} }

func (p project) network() string { return p.dir.Project() + "_lab" }

func (p project) up(ctx context.Context, args ...string) error {
	args = append([]string{"--project-name", p.dir.Project(), "up", "--remove-orphans"}, args...)
	err := p.engine.Compose(ctx, string(p.dir), args...)
	if taken, ok := errors.AsType[engine.PortTaken](err); ok {
		return problem.Env("%w: %s", runtime.ErrPortTaken, taken).Try("Run the command again.")
	}
	return err
}

func (p project) Apply(ctx context.Context, only []string) error {
	if len(only) == 0 {
		return p.up(ctx, "--detach")
	}
	if err := p.up(ctx, "--no-start"); err != nil {
		return err
	}
	return p.up(ctx, append([]string{"--detach", "--no-deps"}, only...)...)
}

func (p project) Containers(ctx context.Context) (containers []runtime.Container, err error) {
	listed, err := p.engine.Containers(ctx, p.labels())
	for _, c := range listed {
		container := runtime.Container{
			ID: c.ID, Service: c.Labels[serviceLabel], State: runtime.State(c.State),
			Connected: slices.Contains(c.Networks, p.network()),
			OneOff:    strings.EqualFold(c.Labels[oneOffLabel], "true"),
		}
		if container.Ended() {
			details, err := p.engine.Inspect(ctx, c.ID)
			if errdefs.IsNotFound(err) {
				continue // it was removed meanwhile
			} else if err != nil {
				return nil, err
			}
			container.ExitCode, container.OutOfMemory = details.ExitCode, details.OOMKilled
			// The list may be a moment older, and a container that has started again has the exit code 0.
			container.State = runtime.State(details.State)
		}
		containers = append(containers, container)
	}
	return containers, err
}

func (p project) Exec(ctx context.Context, c runtime.Container, command runtime.Command) (int, error) {
	run := p.engine.Exec
	if command.Terminal {
		run = p.engine.Terminal
	}
	return run(ctx, c.ID, engine.Command{
		Args: command.Args, Env: command.Env, Stdin: command.Stdin, Stdout: command.Stdout, Stderr: command.Stderr,
	})
}

func (p project) Logs(ctx context.Context, c runtime.Container, options runtime.LogOptions, w io.Writer) error {
	return p.engine.Logs(ctx, c.ID, engine.LogOptions(options), w)
}

func (p project) Start(ctx context.Context, c runtime.Container) error {
	return p.engine.Start(ctx, c.ID)
}

func (p project) Stop(ctx context.Context, c runtime.Container, grace time.Duration) error {
	if grace == 0 {
		return p.engine.Kill(ctx, c.ID)
	}
	return p.engine.Stop(ctx, c.ID, grace)
}

func (p project) Remove(ctx context.Context, c runtime.Container) error {
	return p.engine.Remove(ctx, c.ID)
}

func (p project) SetPaused(ctx context.Context, c runtime.Container, paused bool) error {
	if paused {
		return p.engine.Pause(ctx, c.ID)
	}
	return p.engine.Unpause(ctx, c.ID)
}

func (p project) SetNames(ctx context.Context, c runtime.Container, names []string) error {
	if len(names) == 0 {
		return p.engine.Networks.Disconnect(ctx, c.ID, p.network())
	}
	return p.engine.Networks.Reconnect(ctx, c.ID, p.network(), names)
}

func (p project) Destroy(ctx context.Context, keepData bool) error {
	if err := p.engine.Networks.RemoveAll(ctx, p.labels()); err != nil || keepData {
		return err
	}
	volumes, err := p.engine.Volumes.List(ctx, p.labels())
	for _, volume := range volumes {
		// A volume without lab's label is one that the user has added to the compose file.
		if volume.Labels["lab.name"] != "" {
			err = errors.Join(err, p.engine.Volumes.Remove(ctx, volume.Name))
		}
	}
	return err
}
