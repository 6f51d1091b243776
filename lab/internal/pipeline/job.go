package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/flink"
)

// Job is a job, and what earlier waits have learnt about it.
type Job struct {
	ID string
	// Plan is fetched, without the options of its tables, if it is nil.
	Plan *flink.Plan
	// Rows is set for a query. It returns how many changes the client has received.
	Rows func() int
	// Optional marks a job that may be unable to work. If it does not, that is a doubt and not an error.
	Optional bool
	// External marks a job that no step started. lab takes no checkpoint of it.
	External bool
	// Only, unless nil, lists the only topics on which the job has to catch up.
	Only []string

	name          string
	checkpointing flink.Checkpointing
	sources       []*source
	prepared      bool
	finished      bool
	// givenUp says that the job is optional, and that the last wait went on without it.
	givenUp bool
	// started says that every source has chosen its starting offsets.
	started bool
	// missingSince is when the jobmanager was first found not to list the job.
	missingSince time.Time
	attempt      attempt
	progress     progress
	// beforeFault is set from a fault until the replay has been counted.
	beforeFault *faultMark
}

// attempt is one run of a job. It lasts until the state of any task changes.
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
// There was no earlier attempt, so the next wait need not check the jobmanager's caches for old data.
func (j *Job) Started(state flink.Job) {
	fresh := state.Working() && state.Tasks.Finished == 0 && j.Plan != nil && j.Plan.SQL
	j.name = shortName(state)
	j.attempt = attempt{modified: state.Modified, seen: time.Now(), verified: fresh}
}

// Finished reports whether a wait has found that the job came to its end.
func (j *Job) Finished() bool { return j.finished }

// AtRest reports whether the last wait found that the job had finished with its input.
func (j *Job) AtRest() bool { return !j.progress.processed.IsZero() && !j.givenUp && !j.finished }

// Checkpointed reports whether the job is at rest, and a checkpoint has confirmed that.
func (j *Job) Checkpointed() bool { return j.AtRest() && j.progress.checkpointed }

// Name returns what messages call the job.
func (j *Job) Name() string { return cmp.Or(j.name, j.ID) }

func shortName(state flink.Job) string {
	return strings.ReplaceAll(state.Label(), "default_catalog.default_database.", "")
}

// prepare reads what never changes about a job: its plan, checkpoint settings and sources. It does that only once.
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
	if job.checkpointing, err = w.Cluster.Snapshots().Checkpointing(ctx, job.ID); err != nil {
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

// endless reports whether the job has a source that is not Kafka, and is not known to end.
func (j *Job) endless() bool {
	return slices.ContainsFunc(j.sources, func(s *source) bool {
		return !s.isKafka() && !s.bounded && !j.attempt.finished[s.vertex]
	})
}

// Recheck makes the next wait find out again whether the job runs and can take a checkpoint.
func (j *Job) Recheck() {
	j.attempt.verified = false
	j.progress = progress{}
}
