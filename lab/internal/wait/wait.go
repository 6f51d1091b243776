// Package wait is the one way to wait: poll a condition, with a deadline.
package wait

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	shortestPause = 25 * time.Millisecond
	longestPause  = 250 * time.Millisecond
)

// Timeout is the error of a wait that ran out of time.
type Timeout struct {
	What  string
	After time.Duration
	// Last is why the last complete attempt failed.
	Last error
}

func (t *Timeout) Error() string {
	return fmt.Sprintf("waited %s for %s: %v", t.After, t.What, t.Last)
}

func (t *Timeout) Unwrap() error { return t.Last }

type finalError struct{ error }

// Stop marks a probe's error as final, so that For returns it at once.
func Stop(err error) error { return finalError{err} }

// For calls probe until it returns nil. It fails with a Timeout after limit,
// with the probe's error if that is marked by Stop, and with the cause of ctx
// if ctx ends first. The text what completes the message "waited 5s for ...".
func For(ctx context.Context, what string, limit time.Duration, probe func(context.Context) error) error {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	began := time.Now()
	var last error
	for {
		err := probe(limited)
		if err == nil {
			return nil
		}
		if final, ok := errors.AsType[finalError](err); ok && limited.Err() == nil {
			return final.error
		}
		if last == nil || limited.Err() == nil {
			last = err
		}
		// The pause grows with the time spent, so a short wait ends promptly and a long one polls less often.
		pause := min(max(time.Since(began)/50, shortestPause), longestPause)
		select {
		case <-time.After(pause):
		case <-limited.Done():
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			return &Timeout{What: what, After: limit, Last: last}
		}
	}
}

// Watch calls check at each interval until check fails or ctx ends. If ctx ends, it returns nil.
func Watch(ctx context.Context, interval time.Duration, check func(context.Context) error) error {
	for ticks := time.Tick(interval); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
			if err := check(ctx); err != nil && ctx.Err() == nil {
				return err
			}
		}
	}
}

// CleanupContext returns a context for cleanup. An interrupt does not cancel it, but it ends after limit.
func CleanupContext(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), limit)
}
