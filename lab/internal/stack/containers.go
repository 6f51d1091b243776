package stack

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
)

// Docker's words for a container's state.
const (
	running = "running"
	paused  = "paused"
)

func (l *Lab) labels() map[string]string { return map[string]string{projectLabel: l.folder.Project()} }

func serviceOf(container engine.Container) string { return container.Labels[serviceLabel] }

// containers returns the services' containers, without those of `docker compose run`.
func (l *Lab) containers(ctx context.Context) ([]engine.Container, error) {
	all, err := l.host.Engine.Containers(ctx, l.labels())
	return slices.DeleteFunc(all, func(c engine.Container) bool { return strings.EqualFold(c.Labels[oneOffLabel], "true") }), err
}

// containersOf returns the containers of the named services in that order, or of all if none is named.
func (l *Lab) containersOf(ctx context.Context, services ...string) ([]engine.Container, error) {
	all, err := l.containers(ctx)
	if err != nil {
		return nil, err
	}
	var chosen []engine.Container
	for _, service := range services {
		found := slices.IndexFunc(all, func(c engine.Container) bool { return serviceOf(c) == service })
		switch {
		case found >= 0:
			chosen = append(chosen, all[found])
		case slices.Contains(l.Services(), service):
			return nil, l.notRunning()
		default:
			return nil, problem.Unknown("service", service, l.Services())
		}
	}
	if len(all) == 0 {
		return nil, l.notRunning()
	}
	if len(services) == 0 {
		return all, nil
	}
	return chosen, nil
}

// CheckUp fails, saying how to start it, unless the lab's ports are published. Whatever
// else answers on them must never be taken for the lab: it may be another lab.
func (l *Lab) CheckUp(ctx context.Context) error {
	containers, err := l.containersOf(ctx, spec.Ports)
	if err == nil && containers[0].State != running {
		return l.notRunning()
	}
	return err
}

func (l *Lab) notRunning() error {
	return problem.Env("the lab %s is not running", l.Name).Try("Start it with `lab up --name %s`.", l.Name)
}

// each acts on containers all at once.
func each(containers []engine.Container, act func(engine.Container) error) error {
	var group errgroup.Group
	for _, container := range containers {
		group.Go(func() error { return act(container) })
	}
	return group.Wait()
}

// Exec runs a command in a service and returns its exit status.
func (l *Lab) Exec(ctx context.Context, service string, command engine.Command) (int, error) {
	return l.exec(ctx, service, command, l.host.Engine.Exec)
}

// Terminal is Exec on the user's terminal.
func (l *Lab) Terminal(ctx context.Context, service string, command engine.Command) (int, error) {
	return l.exec(ctx, service, command, l.host.Engine.Terminal)
}

type execFunc func(ctx context.Context, id string, command engine.Command) (int, error)

func (l *Lab) exec(ctx context.Context, service string, command engine.Command, run execFunc) (int, error) {
	containers, err := l.containersOf(ctx, service)
	if err != nil {
		return 0, err
	}
	if state := containers[0].State; state != running {
		return 0, problem.Env("%s is %s", service, state).Try("Run `lab restart %s --name %s`.", service, l.Name)
	}
	return run(ctx, containers[0].ID, command)
}

// run is Exec for lab's own commands, which must succeed.
func (l *Lab) run(ctx context.Context, service string, args ...string) error {
	var output strings.Builder
	status, err := l.Exec(ctx, service, engine.Command{Args: args, Stdout: &output, Stderr: &output})
	if err == nil && status != 0 {
		return problem.Failure("%s in %s exited with status %d: %s", args[0], service, status, l.Mask(engine.LastLine(output.String()))).WithLog(l.Mask(output.String()))
	}
	return err
}
