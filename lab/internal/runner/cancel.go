package runner

import (
	"context"

	"flinklab/lab/internal/flink"
)

func (r *Attached) cancel(ctx context.Context) error {
	// Cancelling must not bury a failure that nobody has looked at yet.
	if err := r.jobs.check(ctx, r.jobs.list); err != nil {
		return err
	}
	live, err := r.jobs.live(ctx)
	if err != nil {
		return err
	}
	if err := r.jobs.cancelIDs(ctx, flink.IDs(live)...); err != nil {
		return err
	}
	for _, j := range r.jobs.list {
		j.ended = true
	}
	r.logs.close(ctx, r.outlook.ahead)
	return nil
}

// CancelJobs cancels the jobs that the steps have started, even if ctx has ended.
func (r *Attached) CancelJobs(ctx context.Context) error { return r.jobs.cancelFrom(ctx, 0) }
