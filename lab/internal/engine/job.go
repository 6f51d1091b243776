package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"

	"flinklab/lab/internal/problem"
)

const (
	// A one-off container's labels say who made it and in which process.
	ownerLabel = "lab.oneoff.owner"
	pidLabel   = "lab.oneoff.pid"

	jobLogLines = 5000
)

// ErrExited says that a one-off container's program ran and failed.
var ErrExited = errors.New("exit code")

// Job is a program to run in a container of its own. The image's entrypoint is not used.
type Job struct {
	Image     string
	Args, Env []string
	Mounts    []Mount
	// User is the image's unless given. See HostUser.
	User string
	// Network is "none", "host" or a network's name; empty means Docker's default.
	Network string
}

// Mount shows a file or folder of the host inside a container.
type Mount struct {
	Source, Target string
	ReadOnly       bool
}

// Run runs a job to its end and removes its container. It returns the end of the
// job's output; an exit code other than 0 is an error that matches ErrExited.
func (e *Engine) Run(ctx context.Context, job Job) (output string, err error) {
	err = e.withContainer(ctx, job, func(id string) error {
		output, err = e.runToEnd(ctx, id, job)
		return err
	})
	return output, err
}

// Build runs a job and keeps its container's files as an image. Mounts are not kept, but job.Env is.
func (e *Engine) Build(ctx context.Context, job Job, name string, labels map[string]string) error {
	// An image inherits its container's labels and passes them to new containers, so these two are cleared.
	config := &container.Config{
		Labels: map[string]string{ownerLabel: "", pidLabel: ""}, Entrypoint: []string{}, Cmd: []string{"bash"},
	}
	maps.Copy(config.Labels, labels)
	return e.withContainer(ctx, job, func(id string) error {
		if _, err := e.runToEnd(ctx, id, job); err != nil {
			return err
		}
		_, err := e.api.ContainerCommit(ctx, id, container.CommitOptions{Reference: name, Config: config})
		return failed("save the image "+name, err)
	})
}

// ReadFolder calls read with a tar stream of a folder in an image. Its names start with the folder's own.
func (e *Engine) ReadFolder(ctx context.Context, image, path string, read func(tar io.Reader) error) error {
	return e.withContainer(ctx, Job{Image: image, Args: []string{"true"}, Network: "none"}, func(id string) error {
		stream, _, err := e.api.CopyFromContainer(ctx, id, path+"/")
		if err != nil {
			return failed(fmt.Sprintf("read %s in the image %s", path, image), err)
		}
		defer stream.Close()
		return read(stream)
	})
}

func (e *Engine) withContainer(ctx context.Context, job Job, use func(id string) error) (err error) {
	host := &container.HostConfig{
		NetworkMode: container.NetworkMode(job.Network),
		SecurityOpt: []string{"no-new-privileges", "label=disable"}, // SELinux would hide the mounts
		LogConfig:   container.LogConfig{Type: "json-file"},
	}
	for _, m := range job.Mounts {
		host.Mounts = append(host.Mounts, mount.Mount{
			Type: mount.TypeBind, Source: m.Source, Target: m.Target, ReadOnly: m.ReadOnly,
		})
	}
	config := &container.Config{
		Image: job.Image, Entrypoint: []string{""}, Cmd: job.Args, Env: job.Env, User: job.User,
		Labels: map[string]string{ownerLabel: owner(), pidLabel: strconv.Itoa(os.Getpid())},
	}
	// An interrupt must not lose the id of a container that the engine goes on to create.
	uncancelled := context.WithoutCancel(ctx)
	created, err := e.api.ContainerCreate(uncancelled, config, host, nil, nil, "")
	if err != nil {
		return failed("create a container from "+job.Image, err)
	}
	defer func() {
		removeErr := e.Remove(uncancelled, created.ID)
		err = cmp.Or(err, removeErr)
	}()
	return use(created.ID)
}

func (e *Engine) runToEnd(ctx context.Context, id string, job Job) (string, error) {
	if err := e.Start(ctx, id); err != nil {
		return "", err
	}
	exitCode, err := e.waitForExit(ctx, id)
	if err != nil {
		return "", err
	}
	var log strings.Builder
	err = e.Logs(ctx, id, LogOptions{Tail: jobLogLines}, &log)
	if err != nil || exitCode == 0 {
		return log.String(), err
	}
	output := log.String()
	return output, problem.Env("%w %d in a container of %s: %s", ErrExited, exitCode, job.Image, LastLine(output)).
		WithLog(output).Try("%s", adviceFor(output))
}

// AbandonedJobs lists the one-off containers of this user and LAB_HOME whose process has died.
func (e *Engine) AbandonedJobs(ctx context.Context) ([]Container, error) {
	jobs, err := e.Containers(ctx, map[string]string{ownerLabel: owner()})
	var abandoned []Container
	for _, job := range jobs {
		if pid, err := strconv.Atoi(job.Labels[pidLabel]); err == nil && !isAlive(pid) {
			abandoned = append(abandoned, job)
		}
	}
	return abandoned, err
}

func owner() string {
	host, _ := os.Hostname() // the uid and the home still tell owners apart
	return fmt.Sprintf("%d@%s:%s", os.Getuid(), host, os.Getenv("LAB_HOME"))
}

func isAlive(pid int) bool {
	process, err := os.FindProcess(pid)
	return err == nil && !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
