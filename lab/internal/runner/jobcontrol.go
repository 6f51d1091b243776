package runner

import (
	"cmp"
	"context"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/wait"
)

func newestFirst(jobs []flink.Job) []flink.Job {
	slices.SortFunc(jobs, func(a, b flink.Job) int { return cmp.Compare(b.Started, a.Started) })
	return jobs
}

// noJob is the error of a step that needs a running job. If a job has failed, it is that job's exception.
func (s *jobSet) noJob(ctx context.Context) error {
	if last := s.lastException(ctx); last != nil {
		return last.Problem()
	}
	return problem.Failure("no job is running").Try("Start one with a sql or submit step first.")
}

func (s *jobSet) checkpoint(ctx context.Context, id string, within time.Duration) error {
	take := func(ctx context.Context) error { return s.cluster.Snapshots().Checkpoint(ctx, id) }
	return s.whenWorking(ctx, id, "a checkpoint", within, take)
}

// whenWorking tries act until it succeeds or the job is over. After a fault, a
// job looks well for some seconds before it restarts, so one try is not enough.
func (s *jobSet) whenWorking(
	ctx context.Context, id, what string, within time.Duration, act func(context.Context) error,
) error {
	return wait.For(ctx, what, within, func(ctx context.Context) error {
		state, found, err := s.cluster.Job(ctx, id)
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

// cancelFrom cancels and forgets all jobs but those before the index first.
func (s *jobSet) cancelFrom(ctx context.Context, first int) error {
	var ids []string
	for _, j := range s.list[first:] {
		ids = append(ids, j.ID)
	}
	s.list = s.list[:first]
	return s.cancelIDs(ctx, ids...)
}

// cancelIDs goes on even if ctx has ended.
func (s *jobSet) cancelIDs(ctx context.Context, ids ...string) error {
	ctx, cancel := wait.CleanupContext(ctx, cleanupLimit)
	defer cancel()
	return s.cluster.Cancel(ctx, ids...)
}
