package runner

import (
	"context"

	"golang.org/x/sync/errgroup"
)

func (r *Attached) cancel(ctx context.Context) error {
	// Cancelling must not bury a failure that nobody has looked at yet.
	if err := r.checkJobs(ctx, r.jobs); err != nil {
		return err
	}
	live, err := r.liveJobs(ctx)
	if err != nil {
		return err
	}
	var ids []string
	for _, state := range live {
		ids = append(ids, state.ID)
	}
	return r.cancelAll(ctx, ids)
}

// CancelJobs cancels the jobs that the steps have started, even if ctx has ended.
func (r *Attached) CancelJobs(ctx context.Context) error { return r.cancelFrom(ctx, 0) }

// cancelFrom cancels and forgets all jobs but the first so many.
func (r *Attached) cancelFrom(ctx context.Context, first int) error {
	var ids []string
	for _, j := range r.jobs[first:] {
		ids = append(ids, j.id)
	}
	r.jobs = r.jobs[:first]
	return r.cancelAll(ctx, ids)
}

func (r *Attached) cancelAll(ctx context.Context, ids []string) error {
	ctx, cancel := tidying(ctx)
	defer cancel()
	var group errgroup.Group
	for _, id := range ids {
		group.Go(func() error { return r.cluster.Cancel(ctx, id) })
	}
	return group.Wait()
}
