package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/wait"
)

// archiveLimit is how long a job that has just ended may be missing from the jobmanager's list.
const archiveLimit = 2 * time.Second

// Job is a job, and what earlier waits have learnt about it.
type Job struct {
	ID string
	// Plan is fetched, without the options of its tables, if it is nil.
	Plan *flink.Plan
	// Rows is set for a query. It returns how many changes the client has received.
	Rows func() int
	// Optional marks a job that may be unable to work. Its trouble is a doubt, not an error.
	Optional bool
	// Foreign marks somebody else's job, of which no checkpoint is taken.
	Foreign bool
	// Only, unless nil, lists the only topics on which the job has to catch up.
	Only []string

	name          string
	checkpointing flink.Checkpointing
	sources       []*source
	prepared      bool
	finished      bool
	// givenUp says that the job is optional, and that the last wait went on without it.
	givenUp bool
	// started says that every source has fixed where it starts.
	started bool
	// missing is when the jobmanager was first found not to list the job.
	missing  time.Time
	attempt  attempt
	progress progress
	// beforeFault is set from a fault until the replay has been counted.
	beforeFault *faultMark
}

// attempt is the job between two changes of its tasks' states.
type attempt struct {
	// modified is the job's Modified, and seen is when that value was first seen.
	modified int64
	seen     time.Time
	// verified says that the jobmanager's caches hold nothing of an earlier attempt.
	verified bool
	// finished holds the vertices that have ended.
	finished map[string]bool
}

// Started tells the job that it has just been found to run, for the first time and with no failure.
// That spares the next wait a check for what an earlier attempt has left in the jobmanager's caches.
func (j *Job) Started(state flink.Job) {
	fresh := state.Working() && state.Tasks.Finished == 0 && j.Plan != nil && j.Plan.SQL
	j.name, j.attempt = shortName(state), attempt{modified: state.Modified, seen: time.Now(), verified: fresh}
}

// Finished reports whether a wait has found that the job came to its end.
func (j *Job) Finished() bool { return j.finished }

// AtRest reports whether the last wait found that the job had finished with its input.
func (j *Job) AtRest() bool { return !j.progress.passed.IsZero() && !j.givenUp && !j.finished }

// Checkpointed reports whether a checkpoint has shown that, too.
func (j *Job) Checkpointed() bool { return j.AtRest() && j.progress.checkpointed }

// Name returns what messages call the job.
func (j *Job) Name() string { return cmp.Or(j.name, j.ID) }

func shortName(state flink.Job) string {
	return strings.ReplaceAll(state.Label(), "default_catalog.default_database.", "")
}

// prepare learns, once, what never changes about a job.
func (w *waiter) prepare(ctx context.Context, job *Job) (err error) {
	if job.prepared {
		return nil
	}
	if err := w.until(ctx, func(ctx context.Context) error { return w.checkRunning(ctx, job) }); err != nil {
		return err
	}
	if job.Plan == nil {
		if job.Plan, err = w.Cluster.Plan(ctx, job.ID); err != nil {
			return err
		}
	}
	if job.checkpointing, err = w.Cluster.Checkpointing(ctx, job.ID); err != nil {
		return err
	}
	for _, vertex := range job.Plan.Vertices {
		if len(vertex.Inputs) == 0 {
			job.sources = append(job.sources, newSource(vertex))
		}
	}
	job.prepared = true
	return w.readSources(ctx, job) // only its metrics tell what kind of source a jar has
}

// checkRunning is a probe. It succeeds if every task runs on a live taskmanager, or has finished.
func (w *waiter) checkRunning(ctx context.Context, job *Job) error {
	state, found, err := w.Cluster.Job(ctx, job.ID)
	switch {
	case err != nil:
		return err
	case !found:
		return job.checkMissing()
	}
	job.name, job.missing = shortName(state), time.Time{}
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
			source.restart()
		}
	}
	if job.attempt.verified {
		return nil
	}
	return w.verify(ctx, job)
}

func (j *Job) checkMissing() error {
	if j.missing.IsZero() {
		j.missing = time.Now()
	}
	gone := problem.Failure("job %s is gone: the jobmanager was restarted, and has forgotten it", j.Name()).
		Try("Start the job again with a sql or submit step, or end it first with cancel.")
	if time.Since(j.missing) > archiveLimit {
		return wait.Stop(gone)
	}
	return gone
}

// verify is a probe. It outlasts the jobmanager's caches, which may still describe an earlier attempt.
func (w *waiter) verify(ctx context.Context, job *Job) error {
	cached, err := w.Cluster.CacheTime(ctx)
	if err != nil {
		return err
	}
	if time.Since(job.attempt.seen) < cached {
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
		if host := flink.HostOf(subtask.Taskmanager); w.isDown(host) || !slices.Contains(registered, subtask.Taskmanager) {
			return fmt.Errorf("job %s has not noticed yet that it has lost %s", job.name, host)
		}
	}
	if err := w.refreshMetrics(ctx); err != nil {
		return err
	}
	job.attempt.verified, job.attempt.finished = true, finished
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

// endless reports whether the job has a source that is not Kafka, and is not known to end.
func (j *Job) endless() bool {
	return slices.ContainsFunc(j.sources, func(s *source) bool {
		return !s.isKafka() && !s.bounded && !j.attempt.finished[s.vertex]
	})
}
