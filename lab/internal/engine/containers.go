package engine

import (
	"context"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/pkg/stdcopy"
)

// Container is one container, running or not.
type Container struct {
	ID, Name, Image string
	// State is Docker's word: created, running, paused, restarting, removing, exited or dead.
	State    string
	Labels   map[string]string
	Networks []string
}

// Details is what only inspecting a container tells.
type Details struct {
	State     string
	ExitCode  int
	OOMKilled bool
}

// LogOptions chooses the part of a log to read. The zero value is all of it so far.
type LogOptions struct {
	Since  time.Time
	Follow bool
	Tail   int
}

// Containers lists, by name, the containers that have all the labels. An empty value matches any.
func (e *Engine) Containers(ctx context.Context, labels map[string]string) ([]Container, error) {
	listed, err := e.api.ContainerList(ctx, container.ListOptions{All: true, Filters: labelFilter(labels)})
	if err != nil {
		return nil, failed("list containers", err)
	}
	containers := make([]Container, len(listed))
	for i, c := range listed {
		containers[i] = Container{ID: c.ID, Image: c.Image, State: c.State, Labels: c.Labels}
		if len(c.Names) > 0 {
			containers[i].Name = strings.TrimPrefix(c.Names[0], "/")
		}
		if c.NetworkSettings != nil {
			containers[i].Networks = slices.Sorted(maps.Keys(c.NetworkSettings.Networks))
		}
	}
	slices.SortFunc(containers, func(a, b Container) int { return strings.Compare(a.Name, b.Name) })
	return containers, nil
}

func labelFilter(labels map[string]string) filters.Args {
	filter := filters.NewArgs()
	for key, value := range labels {
		if value != "" {
			key += "=" + value
		}
		filter.Add("label", key)
	}
	return filter
}

// Inspect tells how a container ended.
func (e *Engine) Inspect(ctx context.Context, id string) (Details, error) {
	c, err := e.api.ContainerInspect(ctx, id)
	if err != nil {
		return Details{}, failed("inspect a container", err)
	}
	return Details{State: c.State.Status, ExitCode: c.State.ExitCode, OOMKilled: c.State.OOMKilled}, nil
}

// Logs copies a container's stdout and stderr to w.
func (e *Engine) Logs(ctx context.Context, id string, options LogOptions, w io.Writer) error {
	request := container.LogsOptions{ShowStdout: true, ShowStderr: true, Follow: options.Follow}
	if !options.Since.IsZero() {
		request.Since = options.Since.Format(time.RFC3339Nano)
	}
	if options.Tail > 0 {
		request.Tail = strconv.Itoa(options.Tail)
	}
	stream, err := e.api.ContainerLogs(ctx, id, request)
	if err != nil {
		return failed("read a container's log", err)
	}
	defer stream.Close()
	_, err = stdcopy.StdCopy(w, w, stream)
	return err
}

// Start starts a stopped container.
func (e *Engine) Start(ctx context.Context, id string) error {
	return failed("start a container", e.api.ContainerStart(ctx, id, container.StartOptions{}))
}

// Kill ends a container with SIGKILL, and returns once it has stopped. A stopped one is left as it is.
func (e *Engine) Kill(ctx context.Context, id string) error {
	if err := e.api.ContainerKill(ctx, id, "KILL"); err != nil && !errdefs.IsConflict(err) {
		return failed("kill a container", err)
	}
	_, err := e.waitForExit(ctx, id)
	return err
}

// Stop asks a container to end, and kills it after grace, rounded up to seconds.
func (e *Engine) Stop(ctx context.Context, id string, grace time.Duration) error {
	seconds := int((grace + time.Second - 1) / time.Second)
	return failed("stop a container", e.api.ContainerStop(ctx, id, container.StopOptions{Timeout: &seconds}))
}

// Pause freezes a container's processes.
func (e *Engine) Pause(ctx context.Context, id string) error {
	return failed("pause a container", e.api.ContainerPause(ctx, id))
}

// Unpause lets a paused container's processes run again.
func (e *Engine) Unpause(ctx context.Context, id string) error {
	return failed("resume a container", e.api.ContainerUnpause(ctx, id))
}

// Remove kills and removes a container with its anonymous volumes. It is not an error if it is already gone.
func (e *Engine) Remove(ctx context.Context, id string) error {
	err := e.api.ContainerRemove(ctx, id, container.RemoveOptions{Force: true, RemoveVolumes: true})
	if errdefs.IsConflict(err) && strings.Contains(err.Error(), "in progress") {
		removed, waitErrors := e.api.ContainerWait(ctx, id, container.WaitConditionRemoved)
		select {
		case <-removed:
			return nil
		case err = <-waitErrors:
		}
	}
	if errdefs.IsNotFound(err) {
		return nil
	}
	return failed("remove a container", err)
}

func (e *Engine) waitForExit(ctx context.Context, id string) (exitCode int, err error) {
	exited, waitErrors := e.api.ContainerWait(ctx, id, container.WaitConditionNotRunning)
	select {
	case status := <-exited:
		return int(status.StatusCode), nil
	case err := <-waitErrors:
		return 0, failed("wait for a container", err)
	}
}
