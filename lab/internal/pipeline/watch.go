package pipeline

import (
	"context"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/wait"
)

const (
	// failureDelay is how long after a source has read a record the job's failure on it may show.
	failureDelay  = 400 * time.Millisecond
	watchInterval = 100 * time.Millisecond
)

// CatchUp waits until a new job has read what its topics already hold, and returns its failure if it
// has one. A job that is still behind after limit has not failed. No checkpoint is taken. Plan may be nil.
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
		if wait.Watch(watched, watchInterval, func(ctx context.Context) error { return failureOf(ctx, p.Cluster, jobID) }) != nil {
			stop()
		}
	}()
	w := p.newWaiter(Goal{Within: limit})
	if w.prepare(watched, job) == nil && w.catchUp(watched, job) == nil && job.hasRead() {
		_ = w.flushAt(watched, job, time.Now().Add(failureDelay), "it is the user's job")
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return lab.MaskError(failureOf(ctx, p.Cluster, jobID))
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
