package runner

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/wait"
)

const (
	jobInterval = 200 * time.Millisecond
	// serviceInterval is longer, because listing containers is dear for the engine.
	serviceInterval = time.Second
)

// watching calls work off, with the reason, as soon as a job fails or a service dies.
func (r *Attached) watching(ctx context.Context, work func(context.Context) error) error {
	working, stop := context.WithCancel(ctx)
	watchers, watched := errgroup.WithContext(working)
	jobs := slices.Clone(r.jobs.list) // work may add some
	watchers.Go(func() error {
		return wait.Watch(watched, jobInterval, func(ctx context.Context) error {
			// A jobmanager that does not answer is left to checkServices, and to the waits that need it.
			if err := r.jobs.check(ctx, jobs); errors.As(err, new(*flink.Failure)) {
				return err
			}
			return nil
		})
	})
	watchers.Go(func() error { return wait.Watch(watched, serviceInterval, r.checkServices) })
	err := work(watched)
	stop()
	found := watchers.Wait()
	switch {
	case found != nil:
		return found
	case err != nil && ctx.Err() == nil:
		// A service that has just died explains more than the refused connection does.
		if dead := r.checkServices(ctx); dead != nil {
			return dead
		}
	}
	return err
}

func (r *Attached) checkServices(ctx context.Context) error {
	err := r.lab.Containers.Alive(ctx, r.faults.services()...)
	if err == nil {
		return nil
	}
	log := problem.Of(err).Log
	if r.outlook.foreseen(log) != nil || slices.ContainsFunc(r.logged, func(e *Error) bool { return holds(log, e) }) {
		return nil
	}
	return err
}
