package runner

import (
	"context"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/wait"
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
	if err := r.cancelIDs(ctx, flink.IDs(live)...); err != nil {
		return err
	}
	for _, j := range r.jobs {
		j.ended = true
	}
	r.closeLogs(ctx)
	return nil
}

// CancelJobs cancels the jobs that the steps have started, even if ctx has ended.
func (r *Attached) CancelJobs(ctx context.Context) error { return r.cancelFrom(ctx, 0) }

// cancelFrom cancels and forgets all jobs but the first so many.
func (r *Attached) cancelFrom(ctx context.Context, first int) error {
	var ids []string
	for _, j := range r.jobs[first:] {
		ids = append(ids, j.ID)
	}
	r.jobs = r.jobs[:first]
	return r.cancelIDs(ctx, ids...)
}

// cancelIDs goes on even if ctx has ended.
func (r *Attached) cancelIDs(ctx context.Context, ids ...string) error {
	ctx, cancel := wait.Tidying(ctx, tidyLimit)
	defer cancel()
	return r.cluster.Cancel(ctx, ids...)
}
