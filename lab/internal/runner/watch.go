package runner

import (
	"context"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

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
	jobs := slices.Clone(r.jobs) // work may add some
	watchers.Go(func() error {
		return wait.Watch(watched, jobInterval, func(ctx context.Context) error { return r.checkJobs(ctx, jobs) })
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
