package runner

import (
	"cmp"
	"context"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/wait"
)

func (r *Attached) checkpoint(ctx context.Context, within time.Duration) error {
	live, err := r.caughtUpJobs(ctx, within)
	for _, state := range live {
		// One that an error step has seen fail may be restarting for ever.
		if j := r.jobs.own(state.ID); j != nil && len(j.expected) > 0 && !state.Working() && len(live) > 1 {
			continue
		}
		if err := r.checkpointJob(ctx, state.ID, within); err != nil {
			return err
		}
	}
	if err != nil || !r.outlook.restartAhead() {
		return err
	}
	// The next job may start from the offsets of its consumer group.
	p, _, err := r.pipeline(ctx)
	if err == nil {
		r.noteOutcome(pipeline.Outcome{Notes: p.AwaitGroupOffsets(ctx)}, 0, nil)
	}
	return err
}

// caughtUpJobs waits until the jobs have read their input, so that a snapshot holds all of it.
// It returns those that have not ended, newest first, and fails if there is none.
func (r *Attached) caughtUpJobs(ctx context.Context, within time.Duration) ([]flink.Job, error) {
	outcome, err := r.rest(ctx, pipeline.Goal{Within: within, NoCheckpoint: "the step takes its own"})
	if r.noteOutcome(pipeline.Outcome{Notes: outcome.Notes}, 0, err); err != nil {
		return nil, err
	}
	live, err := r.jobs.live(ctx)
	if err == nil && len(live) == 0 {
		return nil, r.noJob(ctx)
	}
	return newestFirst(live), err
}

func newestFirst(jobs []flink.Job) []flink.Job {
	slices.SortFunc(jobs, func(a, b flink.Job) int { return cmp.Compare(b.Started, a.Started) })
	return jobs
}

// noJob prefers the reason why no job runs to the fact.
func (r *Attached) noJob(ctx context.Context) error {
	if last := r.jobs.lastException(ctx); last != nil {
		return last.Problem()
	}
	return problem.Failure("no job is running").Try("Start one with a sql or submit step first.")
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
