package stack

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/mask"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/spec"
)

// whyLines is how much of a service's log is searched for the reason that it failed.
const whyLines = 300

// Containers are the containers of a lab's services.
type Containers struct {
	lab     *model.Lab
	runtime runtime.Runtime
	// departed holds the ids of taskmanagers that ended without signing off.
	departed []string
}

// list leaves out the containers of `docker compose run`.
func (c *Containers) list(ctx context.Context) ([]runtime.Container, error) {
	all, err := c.runtime.Containers(ctx)
	return slices.DeleteFunc(all, func(container runtime.Container) bool { return container.OneOff }), err
}

// find returns the containers of the named services in that order, or all if none is named.
func (c *Containers) find(ctx context.Context, services ...string) ([]runtime.Container, error) {
	all, err := c.list(ctx)
	if err != nil {
		return nil, err
	}
	var chosen []runtime.Container
	for _, service := range services {
		container, found := containerOf(all, service)
		switch {
		case found:
			chosen = append(chosen, container)
		case c.lab.Services.Find(service) != nil:
			return nil, notRunning(c.lab)
		default:
			return nil, problem.Unknown("service", service, c.lab.Services.Names())
		}
	}
	if len(all) == 0 {
		return nil, notRunning(c.lab)
	}
	if len(services) == 0 {
		return all, nil
	}
	return chosen, nil
}

func (c *Containers) one(ctx context.Context, service string) (runtime.Container, error) {
	found, err := c.find(ctx, service)
	if err != nil {
		return runtime.Container{}, err
	}
	return found[0], nil
}

func containerOf(all []runtime.Container, service string) (runtime.Container, bool) {
	for _, container := range all {
		if container.Service == service {
			return container, true
		}
	}
	return runtime.Container{}, false
}

func notRunning(lab *model.Lab) error {
	return problem.Env("the lab %s is not running", lab.Name).Try("Start it with `lab up --name %s`.", lab.Name)
}

// inParallel acts on all items at once.
func inParallel[T any](items []T, act func(T) error) error {
	var group errgroup.Group
	for _, item := range items {
		group.Go(func() error { return act(item) })
	}
	return group.Wait()
}

// CheckUp fails, saying how to start the lab, unless its ports are published.
// Otherwise whatever answers on those ports may be another lab.
func (c *Containers) CheckUp(ctx context.Context) error {
	ports, err := c.one(ctx, spec.Ports)
	if err == nil && ports.State != runtime.Running {
		return notRunning(c.lab)
	}
	return err
}

// Alive fails, with the log that says why, if a service other than the excepted ones has exited.
func (c *Containers) Alive(ctx context.Context, except ...string) error {
	all, err := c.find(ctx)
	for _, container := range all {
		service := c.lab.Services.Find(container.Service)
		crashed := service != nil && container.Ended() && !isDone(service, container)
		if crashed && !slices.Contains(except, service.Name) {
			return c.whyExited(ctx, container)
		}
	}
	return err
}

// isDone reports whether a service that runs once has done its task.
func isDone(service *model.Service, container runtime.Container) bool {
	return service.Once && container.Ended() && container.ExitCode == 0
}

func (c *Containers) whyExited(ctx context.Context, container runtime.Container) error {
	service := container.Service
	if container.OutOfMemory {
		return problem.Env("%s was killed because Docker ran out of memory", service).
			Try("Give Docker more memory, or take down other labs; `lab doctor` says how much is needed.")
	}
	log := c.lastLines(ctx, service)
	message := fmt.Sprintf("%s exited with status %d", service, container.ExitCode)
	// The errors of lab's own services are found in their logs by `explain`. For any other, show the last line.
	if last := engine.LastLine(log); c.lab.Services.Find(service).IsServer() && last != "" {
		message += ": " + last
	}
	return problem.Failure("%s", message).WithLog(log).
		Try("See `lab logs %s --name %s`; `lab restart --name %[2]s` starts it again.", service, c.lab.Name)
}

func (c *Containers) lastLines(ctx context.Context, service string) string {
	var log strings.Builder
	// The failure matters more than its log.
	_ = c.Logs(ctx, []string{service}, runtime.LogOptions{Tail: whyLines}, &log)
	return log.String()
}

// Exec runs a command in a service and returns its exit status.
func (c *Containers) Exec(ctx context.Context, service string, command runtime.Command) (int, error) {
	container, err := c.one(ctx, service)
	if err != nil {
		return 0, err
	}
	if container.State != runtime.Running {
		return 0, problem.Env("%s is %s", service, container.State).
			Try("Run `lab restart %s --name %s`.", service, c.lab.Name)
	}
	return c.runtime.Exec(ctx, container, command)
}

// run is Exec for lab's own commands, which must succeed.
func (c *Containers) run(ctx context.Context, service string, args ...string) error {
	var output strings.Builder
	status, err := c.Exec(ctx, service, runtime.Command{Args: args, Stdout: &output, Stderr: &output})
	if err != nil || status == 0 {
		return err
	}
	log := mask.For(c.lab).Text(output.String())
	return problem.Failure("%s in %s exited with status %d: %s", args[0], service, status, engine.LastLine(log)).
		WithLog(log)
}
