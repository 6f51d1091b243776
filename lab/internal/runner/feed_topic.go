package runner

import (
	"context"
	"errors"
	"slices"
	"time"

	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/wait"
)

const (
	// longRead is how long one read may chase a writer that is as fast as itself.
	longRead = 2 * time.Second
	// commitLimit is how long the commits of a checkpoint may take to reach Kafka.
	// A transaction that is open for longer belongs to a job that is gone.
	commitLimit = 10 * time.Second
)

// topic is the feed of an expect step.
type topic struct {
	reads      *topicReads
	name       string
	goal       pipeline.Goal
	reader     *kafka.Reader
	comparison *records.Comparison
	// closed says that the scenario has accounted for every record that may come.
	closed bool
	// absent is why there is nothing to read yet. A job may still create the topic.
	absent error
}

// withHint adds what is known of why records are missing.
func (t *topic) withHint(ctx context.Context, err error) error {
	if t.comparison.Counts().Missing == 0 || problem.Of(err).Log != "" {
		return err
	}
	switch last := t.reads.jobs.lastException(ctx); {
	case last != nil:
		return problem.Failure("%w; %w", err, last).WithLog(last.Trace)
	case t.absent != nil:
		return problem.Failure("%w; %w", err, t.absent)
	case t.reader.BlockedByTransaction():
		return problem.Failure("%w", err).
			Try("An open transaction holds records back. " +
				"Add a checkpoint step, or set a shorter execution.checkpointing.interval.")
	}
	return err
}

func (t *topic) rest(ctx context.Context) (pipeline.Outcome, error) {
	return t.reads.waits.rest(ctx, t.goal)
}

func (t *topic) read(ctx context.Context) (now reading, err error) {
	caughtUp := false
	for began := time.Now(); !caughtUp && time.Since(began) < longRead; {
		caughtUp, err = t.reader.Poll(ctx, func(record records.Record) error {
			now.arrived = true
			t.comparison.Add(record)
			return nil
		})
		t.absent = nil
		if errors.Is(err, kafka.ErrNoTopic) {
			t.absent, caughtUp = err, true
		} else if err != nil {
			return now, err
		}
	}
	now.matched, now.cannotMatch = caughtUp && t.comparison.Matched(), t.comparison.CannotMatch()
	now.behind, now.heldBack = !caughtUp, t.reader.BlockedByTransaction()
	return now, nil
}

// commit takes a checkpoint, if force is set, rather than wait for the job's own, which may be an hour away.
func (t *topic) commit(ctx context.Context, force bool) error {
	p, _, err := t.reads.waits.pipeline(ctx)
	if err != nil {
		return err
	}
	writers := slices.DeleteFunc(p.Jobs, func(j *pipeline.Job) bool {
		return !j.MayWrite(t.name) || j.External && t.reads.jobs.shared
	})
	for _, j := range writers {
		if never, err := p.NeverCommits(ctx, j); err != nil {
			return err
		} else if never {
			const message = "job %s writes to topic %s in a transaction, and has checkpointing off, so it never commits"
			return problem.Failure(message, j.Name(), t.name).
				Try("Set execution.checkpointing.interval, as production must.")
		}
	}
	if !force {
		return nil
	}
	writers = slices.DeleteFunc(writers, func(j *pipeline.Job) bool { return !j.AtRest() })
	for _, j := range writers {
		if err := t.reads.jobs.checkpoint(ctx, j.ID, t.goal.Within); err != nil {
			return err
		}
	}
	if len(writers) == 0 {
		return nil
	}
	return t.awaitCommit(ctx)
}

// awaitCommit fails if records stay hidden behind a transaction that was open at the checkpoint.
func (t *topic) awaitCommit(ctx context.Context) error {
	err := t.reads.kafka.client.AwaitCommits(ctx, t.name, commitLimit)
	if _, late := errors.AsType[*wait.Timeout](err); late && ctx.Err() == nil {
		return problem.Failure("an open transaction that no running job commits hides the end of topic %s", t.name).
			Try("A job that ended has left it. " +
				"Give its successor the same transactional-id prefix, or start that from a savepoint.")
	}
	return err
}

func (t *topic) diff(ctx context.Context) (records.Diff, error) { return t.comparison.Diff(ctx) }
