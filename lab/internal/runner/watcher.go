package runner

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/wait"
)

const (
	jobInterval = 200 * time.Millisecond
	// serviceInterval is longer, because listing containers is expensive for the engine.
	serviceInterval = time.Second
)

// watcher looks out for jobs that fail and services that die while a step runs.
type watcher struct {
	lab    *stack.Lab
	jobs   *jobSet
	faults *faults
	later  *laterSteps
	// logged holds the errors that were found in a service's log. The service may have exited with one.
	logged []*Error
}

// during runs work, and cancels it with the reason as soon as a job fails or a service dies.
func (w *watcher) during(ctx context.Context, work func(context.Context) error) error {
	working, stop := context.WithCancel(ctx)
	watchers, watched := errgroup.WithContext(working)
	jobs := slices.Clone(w.jobs.list) // work may add some
	watchers.Go(func() error {
		return wait.Watch(watched, jobInterval, func(ctx context.Context) error {
			// A jobmanager that does not answer is left to checkServices, and to the waits that need it.
			if err := w.jobs.check(ctx, jobs); errors.As(err, new(*flink.Failure)) {
				return err
			}
			return nil
		})
	})
	watchers.Go(func() error { return wait.Watch(watched, serviceInterval, w.checkServices) })
	err := work(watched)
	stop()
	found := watchers.Wait()
	switch {
	case found != nil:
		return found
	case err != nil && ctx.Err() == nil:
		// A service that has just died explains more than the refused connection does.
		if dead := w.checkServices(ctx); dead != nil {
			return dead
		}
	}
	return err
}

func (w *watcher) checkServices(ctx context.Context) error {
	err := w.lab.Containers.Alive(ctx, w.faults.services()...)
	if err == nil {
		return nil
	}
	log := problem.Of(err).Log
	if w.later.expectedError(log) != nil || slices.ContainsFunc(w.logged, func(e *Error) bool { return e.isIn(log) }) {
		return nil
	}
	return err
}
