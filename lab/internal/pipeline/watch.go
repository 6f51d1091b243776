package pipeline

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/wait"
)

const watchInterval = 100 * time.Millisecond

// CatchUp waits until a new job has read what its topics already hold, and returns its failure if it
// has one. A job that is still behind after limit has not failed. Plan may be nil.
func CatchUp(ctx context.Context, lab *stack.Lab, jobID string, plan *flink.Plan, limit time.Duration) error {
	client, err := lab.Kafka()
	if err != nil {
		return err
	}
	defer client.Close()
	job := &Job{ID: jobID, Plan: plan}
	p := New(lab, client, job)
	if state, found, _ := p.Cluster.Job(ctx, jobID); found {
		job.Started(state)
	}
	watched, stop := context.WithTimeout(ctx, limit)
	defer stop()
	go func() {
		checkFailure := func(ctx context.Context) error { return failureOf(ctx, p.Cluster, jobID) }
		if wait.Watch(watched, watchInterval, checkFailure) != nil {
			stop()
		}
	}()
	w := p.newWaiter(Goal{Within: limit})
	if w.prepare(watched, job) == nil && w.catchUp(watched, job) == nil && job.hasRead() {
		_ = w.confirmAlive(watched, job) // the job's own failure is looked up below
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return lab.MaskError(failureOf(ctx, p.Cluster, jobID))
}

// confirmAlive returns once it is clear that the records a job has read did not make it fail. A task that
// has thrown an exception takes a while to close, and until then the jobmanager says that it runs.
func (w *waiter) confirmAlive(ctx context.Context, job *Job) error {
	neverCommits, err := w.NeverCommits(ctx, job)
	if err == nil && !neverCommits && job.checkpointChangesNothing() {
		return w.checkpoint(ctx, job)
	}
	// A task that closes stops its consumer. An idle one fetches twice a second from each broker.
	wantedFetches := map[*source]map[int]int64{}
	for _, s := range job.sources {
		wantedFetches[s] = map[int]int64{}
		for subtask, r := range s.readers {
			if r.fetches >= 0 && len(r.offsets) > 0 {
				wantedFetches[s][subtask] = r.fetches + 3*int64(w.Brokers)
			}
		}
	}
	return w.until(ctx, func(ctx context.Context) error {
		if err := w.checkSameAttempt(ctx, job); err != nil {
			return err
		}
		if err := w.readSources(ctx, job); err != nil {
			return err
		}
		for s, counts := range wantedFetches {
			for subtask, count := range counts {
				if r := s.readers[subtask]; r != nil && r.fetches < count && !job.attempt.finished[s.vertex] {
					return errors.New("its consumer has not fetched again")
				}
			}
		}
		return nil
	})
}

// checkpointChangesNothing reports whether nothing could ever start from a checkpoint of the job, or from its offsets.
func (j *Job) checkpointChangesNothing() bool {
	if !j.Plan.SQL || j.checkpointing.On || len(j.Plan.Settings) == 0 {
		return false
	}
	for key := range j.Plan.Settings {
		if strings.HasPrefix(key, "restart-strategy") || strings.HasPrefix(key, "high-availability") {
			return false
		}
	}
	return !slices.ContainsFunc(j.sources, func(s *source) bool { return s.table["properties.group.id"] != "" })
}

func (j *Job) hasRead() bool {
	for _, s := range j.sources {
		for _, r := range s.readers {
			if r.read > 0 || r.emitted > 0 {
				return true
			}
		}
	}
	return false
}

// failureOf returns a job's newest exception, or nil if it has none or the jobmanager does not answer.
func failureOf(ctx context.Context, cluster *flink.Cluster, id string) (failure error) {
	// The jobmanager's cache may not have the exception yet of a job that has just stopped.
	_ = wait.For(ctx, "the job's exception", 5*time.Second, func(ctx context.Context) error {
		state, found, _ := cluster.Job(ctx, id)
		if !found {
			return nil
		}
		if last := cluster.LastFailure(ctx, state); last != nil {
			failure = last.Problem()
		} else if !state.Working() && state.State != flink.Finished && state.State != flink.Canceled {
			return state.Progress()
		}
		return nil
	})
	return failure
}
