package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/wait"
)

// archiveLimit is how long a job that has just ended may be missing from the jobmanager's list.
const archiveLimit = 2 * time.Second

// checkRunning is a probe. It succeeds if every task runs on a live taskmanager, or has finished.
func (w *waiter) checkRunning(ctx context.Context, job *Job) error {
	state, found, err := w.Cluster.Job(ctx, job.ID)
	switch {
	case err != nil:
		return err
	case !found:
		return job.checkMissing()
	}
	job.name = shortName(state)
	job.missingSince = time.Time{}
	switch {
	case state.State == flink.Finished:
		job.finished = true
		return wait.Stop(errNothingToWaitFor)
	case state.State == flink.Canceled:
		return wait.Stop(problem.Failure("job %s was cancelled, and by no step", job.name))
	case state.State == flink.Failed:
		if failure := w.Cluster.LastFailure(ctx, state); failure != nil {
			return wait.Stop(failure.Problem())
		}
		return state.Progress()
	case !state.Working() && job.Optional:
		return wait.Stop(state.Progress())
	case !state.Working():
		return state.Progress()
	}
	if state.Modified != job.attempt.modified {
		job.attempt = attempt{modified: state.Modified, seen: time.Now()}
		for _, source := range job.sources {
			source.forgetPartitions()
		}
	}
	if job.attempt.verified {
		return nil
	}
	return w.verifyAttempt(ctx, job)
}

func (j *Job) checkMissing() error {
	if j.missingSince.IsZero() {
		j.missingSince = time.Now()
	}
	gone := problem.Failure("job %s is gone: the jobmanager was restarted, and has forgotten it", j.Name()).
		Try("Start the job again with a sql or submit step, or end it first with cancel.")
	if time.Since(j.missingSince) > archiveLimit {
		return wait.Stop(gone)
	}
	return gone
}

// verifyAttempt is a probe. It succeeds once the jobmanager's caches can no longer describe an earlier
// attempt, and every subtask that has not finished is on a live taskmanager.
func (w *waiter) verifyAttempt(ctx context.Context, job *Job) error {
	cacheTime, err := w.Cluster.CacheTime(ctx)
	if err != nil {
		return err
	}
	if time.Since(job.attempt.seen) < cacheTime {
		return fmt.Errorf("job %s has only just started or restarted", job.name)
	}
	subtasks, err := w.Cluster.Subtasks(ctx, job.ID)
	if err != nil {
		return err
	}
	registered, err := w.Cluster.TaskmanagerIDs(ctx)
	if err != nil {
		return err
	}
	finished := map[string]bool{}
	for _, subtask := range subtasks {
		finished[subtask.Vertex] = true
	}
	for _, subtask := range subtasks {
		if subtask.Status == flink.Finished {
			continue
		}
		delete(finished, subtask.Vertex)
		host := flink.HostOf(subtask.Taskmanager)
		if w.isDown(host) || !slices.Contains(registered, subtask.Taskmanager) {
			return fmt.Errorf("job %s has not noticed yet that it has lost %s", job.name, host)
		}
	}
	if err := w.refreshMetrics(ctx); err != nil {
		return err
	}
	job.attempt.verified = true
	job.attempt.finished = finished
	return nil
}

// errRestarted says that a job's tasks have changed since it was found to have caught up.
var errRestarted = errors.New("the job has restarted")

// checkSameAttempt fails with errRestarted unless the job runs as it did at the last checkRunning.
func (w *waiter) checkSameAttempt(ctx context.Context, job *Job) error {
	state, found, err := w.Cluster.Job(ctx, job.ID)
	if err == nil && (!found || state.Modified != job.attempt.modified) {
		return wait.Stop(errRestarted)
	}
	return err
}
