package runner

import (
	"context"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/problem"
)

const (
	jobInterval = 200 * time.Millisecond
	// serviceInterval is longer, because listing containers is dear for the engine.
	serviceInterval = time.Second
)

// watching calls work off, with the reason, as soon as a job fails or a service dies.
func (r *Attached) watching(ctx context.Context, work func(context.Context) error) error {
	watched, stop := context.WithCancelCause(ctx)
	jobs := slices.Clone(r.jobs) // work may add some
	var watchers errgroup.Group
	watchers.Go(func() error {
		return every(watched, jobInterval, stop, func() error { return r.checkJobs(watched, jobs) })
	})
	watchers.Go(func() error {
		return every(watched, serviceInterval, stop, func() error { return r.checkServices(watched) })
	})
	err := work(watched)
	stop(nil)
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

// every calls check until ctx ends, or ends ctx with check's error.
func every(ctx context.Context, interval time.Duration, stop context.CancelCauseFunc, check func() error) error {
	for ticks := time.Tick(interval); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
			if err := check(); err != nil && ctx.Err() == nil {
				stop(err)
				return err
			}
		}
	}
}

func (r *Attached) checkHealth(ctx context.Context) error {
	if err := r.checkServices(ctx); err != nil {
		return err
	}
	return r.checkJobs(ctx, r.jobs)
}

func (r *Attached) checkServices(ctx context.Context) error {
	err := r.lab.Alive(ctx, slices.Collect(maps.Keys(r.broken))...)
	if err != nil && r.foreseen(problem.Of(err).Log) != nil {
		return nil
	}
	return err
}
