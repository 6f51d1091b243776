// Package progress sends events about long-running work to the code that displays them.
package progress

import (
	"context"
	"fmt"
	"time"
)

// Kind is the type of an Event.
type Kind int

// The kinds of event.
const (
	Began   Kind = iota // a phase started
	Ended               // a phase finished; see Err and Took
	Noticed             // something the user should know
)

// Event is one progress update. The Began and Ended of one phase share Title and Start.
type Event struct {
	Kind  Kind
	Title string
	Start time.Time
	Took  time.Duration
	Err   error
}

// Listener receives events, possibly from several goroutines at once.
type Listener func(Event)

type listenerKey struct{}

// With sends the events of all work under the returned context to listener.
func With(ctx context.Context, listener Listener) context.Context {
	return context.WithValue(ctx, listenerKey{}, listener)
}

// Silent drops the events of all work under the returned context.
func Silent(ctx context.Context) context.Context {
	return With(ctx, func(Event) {})
}

// Phase runs work under a title such as "Start the containers".
func Phase(ctx context.Context, title string, work func() error) error {
	start := time.Now()
	Emit(ctx, Event{Kind: Began, Title: title, Start: start})
	err := work()
	Emit(ctx, Event{Kind: Ended, Title: title, Start: start, Took: time.Since(start), Err: err})
	return err
}

// Notice tells the user something, as a sentence.
func Notice(ctx context.Context, format string, args ...any) {
	Emit(ctx, Event{Kind: Noticed, Title: fmt.Sprintf(format, args...), Start: time.Now()})
}

// Emit sends an event to the listener of ctx, if it has one.
func Emit(ctx context.Context, event Event) {
	if listener, ok := ctx.Value(listenerKey{}).(Listener); ok {
		listener(event)
	}
}
