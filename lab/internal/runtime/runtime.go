// Package runtime says what lab needs from whatever runs its containers. Package compose is one such runtime.
package runtime

import (
	"context"
	"errors"
	"io"
	"time"
)

// Runtime runs the containers of one lab, as the lab's folder describes them.
type Runtime interface {
	// Apply makes the missing containers and replaces the outdated ones. It starts them all,
	// unless only names some.
	// It fails with ErrPortTaken if a port to publish is in use.
	Apply(ctx context.Context, only []string) error
	// Containers lists the lab's containers, running or not.
	Containers(ctx context.Context) ([]Container, error)
	// Exec runs a command to its end, and returns its exit status.
	Exec(ctx context.Context, c Container, command Command) (int, error)
	Logs(ctx context.Context, c Container, options LogOptions, w io.Writer) error
	Start(ctx context.Context, c Container) error
	// Stop asks a container to end, and kills it after grace. With no grace it kills at once.
	Stop(ctx context.Context, c Container, grace time.Duration) error
	Remove(ctx context.Context, c Container) error
	// SetPaused freezes a container, or lets it go on.
	SetPaused(ctx context.Context, c Container, paused bool) error
	// SetNames puts a container on the lab's network under these names. With none, it takes it off.
	SetNames(ctx context.Context, c Container, names []string) error
	// Destroy removes what is left once the containers are gone: the networks and, unless keepData is set, the volumes.
	Destroy(ctx context.Context, keepData bool) error
}

// ErrPortTaken says that a port to publish is in use.
var ErrPortTaken = errors.New("a port is taken")

// Container is one container of a lab.
type Container struct {
	ID, Service string
	State       State
	// Connected says that it is on the lab's network.
	Connected bool
	// OneOff says that the user started it beside its service, as `docker compose run` does.
	OneOff bool
	// ExitCode and OutOfMemory tell how it ended.
	ExitCode    int
	OutOfMemory bool
}

// State is what a container is doing, in Docker's words.
type State string

// The states that lab tells apart.
const (
	Created State = "created"
	Running State = "running"
	Paused  State = "paused"
	Exited  State = "exited"
	Dead    State = "dead"
)

// Ended reports whether the container has run and stopped.
func (c Container) Ended() bool { return c.State == Exited || c.State == Dead }

// Alive reports whether the container has a process, even a frozen one.
func (c Container) Alive() bool { return c.State == Running || c.State == Paused }

// Command is a program to run in a running container. Streams that are nil are empty or discarded.
type Command struct {
	Args, Env      []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Terminal runs it on the user's terminal, in place of the streams.
	Terminal bool
}

// LogOptions chooses the part of a log to read. The zero value is all of it so far.
type LogOptions struct {
	Since  time.Time
	Follow bool
	Tail   int
}
