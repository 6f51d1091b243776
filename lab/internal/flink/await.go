package flink

import (
	"context"
	"errors"
	"math"
	"time"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/wait"
)

const (
	startLimit = 3 * time.Minute
	// noLimit is for work whose duration depends on the user's data. Only the context ends it.
	noLimit = time.Duration(math.MaxInt64)
	// restartLoop is how many exceptions show that a job that once ran will not recover.
	restartLoop = 2
	// archiveLimit is how long a job may be missing from the list before it counts as lost.
	archiveLimit = 2 * time.Second
)

var errNotListed = errors.New("the jobmanager does not list the job")

// tracker follows one job from poll to poll.
type tracker struct {
	cluster *Cluster
	id      string
	// allowedFailures is how many exceptions the job may survive.
	allowedFailures int
	// runningSince is the job's Modified when it was first seen running.
	runningSince int64
	lastListed   time.Time
}

func (c *Cluster) track(id string, allowedFailures int) *tracker {
	return &tracker{cluster: c, id: id, allowedFailures: allowedFailures, lastListed: time.Now()}
}

// poll is a probe for wait.For. It returns the job, or a final error if that
// has failed, was cancelled or keeps restarting.
func (t *tracker) poll(ctx context.Context) (Job, error) {
	job, found, err := t.cluster.Job(ctx, t.id)
	switch {
	case err != nil:
		return job, wait.Stop(err)
	case !found && time.Since(t.lastListed) > archiveLimit:
		return job, wait.Stop(problem.Failure("job %s is gone: the jobmanager was restarted", t.id))
	case !found:
		return job, errNotListed
	case job.State == Canceled:
		return job, wait.Stop(problem.Failure("job %s was cancelled", job.Label()))
	}
	t.lastListed = time.Now()
	if !t.mayHaveFailed(job) {
		return job, nil
	}
	failures, err := t.cluster.Failures(ctx, job)
	switch {
	case err != nil:
		return job, err
	case len(failures) > t.allowedFailures || (len(failures) > 0 && job.State == Failed):
		return job, wait.Stop(failures[0].Problem())
	}
	return job, nil
}

// mayHaveFailed reports whether the job may have thrown an exception.
// It saves the slower request for the exceptions of a job that is healthy.
func (t *tracker) mayHaveFailed(job Job) bool {
	if job.State != Running {
		return job.State == Failed || job.State == Restarting
	}
	if t.runningSince == 0 {
		t.runningSince = job.Modified
	}
	return job.Modified != t.runningSince
}

// AwaitRunning returns once all of a new job's tasks run, or it has finished.
// The job's first exception ends the wait with its root cause.
func (c *Cluster) AwaitRunning(ctx context.Context, id string) error {
	return c.awaitRunning(ctx, id, func(context.Context) {})
}

// awaitRunning calls onPoll on each poll once the job has been scheduled.
func (c *Cluster) awaitRunning(ctx context.Context, id string, onPoll func(context.Context)) error {
	t := c.track(id, 0)
	return wait.For(ctx, "the job to run", startLimit, func(ctx context.Context) error {
		job, err := t.poll(ctx)
		if err != nil || job.State == Finished {
			return err
		}
		if job.State == Running {
			onPoll(ctx)
		}
		if job.Working() {
			return nil
		}
		return job.Progress()
	})
}

// awaitFinished returns once a job has finished. A job that fails, or restarts
// again and again, ends the wait with its root cause.
func (c *Cluster) awaitFinished(ctx context.Context, id string) error {
	t := c.track(id, restartLoop-1)
	return wait.For(ctx, "the job to finish", noLimit, func(ctx context.Context) error {
		job, err := t.poll(ctx)
		if err != nil || job.State == Finished {
			return err
		}
		return job.Progress()
	})
}
