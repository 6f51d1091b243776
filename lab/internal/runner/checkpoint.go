package runner

import (
	"context"
	"time"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/wait"
)

func (r *Attached) checkpoint(ctx context.Context, within time.Duration) error {
	count, err := r.checkpointAll(ctx, within)
	if err == nil && count == 0 {
		return r.noJob(ctx)
	}
	return err
}

// noJob prefers the reason why no job runs to the fact.
func (r *Attached) noJob(ctx context.Context) error {
	if last := r.lastException(ctx); last != nil {
		return last.Problem()
	}
	return problem.Failure("no job is running").Try("Start one with a sql or submit step first.")
}

func (r *Attached) checkpointAll(ctx context.Context, within time.Duration) (count int, err error) {
	live, err := r.liveJobs(ctx)
	for _, state := range live {
		// One that an error step has seen fail may be restarting for ever.
		if j := r.own(state.ID); j != nil && j.expected && !state.Working() && len(live) > 1 {
			continue
		}
		if err := r.checkpointJob(ctx, state.ID, within); err != nil {
			return 0, err
		}
	}
	return len(live), err
}

func (r *Attached) checkpointJob(ctx context.Context, id string, within time.Duration) error {
	return r.whenWorking(ctx, id, "a checkpoint", within, func(ctx context.Context) error { return r.cluster.Checkpoint(ctx, id) })
}

// whenWorking tries act until it succeeds or the job is over. After a fault, a
// job looks well for some seconds before it restarts, so one try is not enough.
func (r *Attached) whenWorking(ctx context.Context, id, what string, within time.Duration, act func(context.Context) error) error {
	return wait.For(ctx, what, within, func(ctx context.Context) error {
		state, found, err := r.cluster.Job(ctx, id)
		switch {
		case err != nil:
			return err
		case !found || state.Ended():
			return nil
		case !state.Working():
			return state.Progress()
		}
		return act(ctx)
	})
}
