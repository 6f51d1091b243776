package engine

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/pkg/stdcopy"

	"flinklab/lab/internal/wait"
)

// Command is a program to run in a running container. Streams that are nil are empty or discarded.
type Command struct {
	Args, Env      []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Exec runs a command to its end. If ctx ends first, Exec returns but the command goes on:
// the engine has no call to stop it.
func (e *Engine) Exec(ctx context.Context, id string, command Command) (exitCode int, err error) {
	created, err := e.api.ContainerExecCreate(ctx, id, container.ExecOptions{
		Cmd: command.Args, Env: command.Env, AttachStdin: command.Stdin != nil, AttachStdout: true, AttachStderr: true,
	})
	if err != nil {
		return 0, failed("run a command in a container", err)
	}
	streams, err := e.api.ContainerExecAttach(ctx, created.ID, container.ExecAttachOptions{})
	if err != nil {
		return 0, failed("run a command in a container", err)
	}
	defer streams.Close()
	defer context.AfterFunc(ctx, streams.Close)()
	if command.Stdin != nil {
		go func() {
			// A command may end without reading its input; its exit code shows whether it failed.
			_, _ = io.Copy(streams.Conn, command.Stdin)
			_ = streams.CloseWrite()
		}()
	}
	_, err = stdcopy.StdCopy(cmp.Or(command.Stdout, io.Discard), cmp.Or(command.Stderr, io.Discard), streams.Reader)
	if ctx.Err() != nil {
		return 0, context.Cause(ctx)
	}
	if err != nil {
		return 0, err
	}
	return e.exitCodeOf(ctx, created.ID)
}

// exitCodeOf waits because the streams close a moment before the engine records the exit.
func (e *Engine) exitCodeOf(ctx context.Context, execID string) (exitCode int, err error) {
	err = wait.For(ctx, "a command to exit", time.Minute, func(ctx context.Context) error {
		state, err := e.api.ContainerExecInspect(ctx, execID)
		if err != nil {
			return wait.Stop(failed("read a command's exit code", err))
		}
		if state.Running {
			return errors.New("it still runs")
		}
		exitCode = state.ExitCode
		return nil
	})
	return exitCode, err
}

// Terminal runs a command on the real terminal, and ignores its streams. The docker CLI does
// this, since it knows raw mode and resizing on every system.
func (e *Engine) Terminal(ctx context.Context, id string, command Command) (exitCode int, err error) {
	args := []string{"exec", "--interactive", "--tty"}
	for _, variable := range command.Env {
		args = append(args, "--env", variable)
	}
	docker := exec.CommandContext(ctx, "docker", append(append(args, id), command.Args...)...)
	docker.Env = append(os.Environ(), "DOCKER_CLI_HINTS=false")
	//nolint:forbidigo // the CLI needs the terminal itself
	docker.Stdin, docker.Stdout, docker.Stderr = os.Stdin, os.Stdout, os.Stderr
	err = docker.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && ctx.Err() == nil {
		return exit.ExitCode(), nil
	}
	if errors.Is(err, exec.ErrNotFound) {
		return 0, errNoDocker()
	}
	return 0, cmp.Or(context.Cause(ctx), err)
}
