package runner

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/wait"
)

const (
	// longPoll lets the broker answer the moment that a record arrives.
	longPoll = 60 * time.Millisecond
	// longRead is how long one read may chase a writer that is as fast as itself.
	longRead = 2 * time.Second
	// commitLimit is how long the commits of a checkpoint may take to reach Kafka.
	// A transaction that is open for longer belongs to a job that is gone.
	commitLimit = 5 * time.Second
)

// topic is the feed of an expect step.
type topic struct {
	run        *Attached
	reader     *kafka.Reader
	comparison *records.Comparison
	// closed says that the scenario has accounted for every record that may come.
	closed bool
	// absent is why there is nothing to read yet. A job may still create the topic.
	absent error
}

func (r *Attached) expect(ctx context.Context, step *spec.Expect) error {
	t, err := r.openTopic(ctx, step)
	if err != nil {
		return err
	}
	if earlier := r.topics[step.Topic]; earlier != nil {
		earlier.closed = false
	}
	if !step.Uncommitted {
		r.topics[step.Topic], t.closed = t, true
	}
	err = compare(ctx, "topic "+step.Topic, t, patience{step.Within, step.Settle})
	if err == nil && t.absent != nil {
		// Otherwise a misspelt topic would pass every check for no records.
		return problem.Failure("%w", t.absent).Try("List it under lab.kafka.topics, or check its spelling.")
	}
	if _, differs := errors.AsType[*mismatch](err); differs {
		return r.withClue(ctx, t, err)
	}
	return err
}

// openTopic goes on from the last expect, except that the final state of an upsert topic takes all of it.
func (r *Attached) openTopic(ctx context.Context, step *spec.Expect) (*topic, error) {
	client, err := r.kafka()
	if err != nil {
		return nil, err
	}
	expected, err := step.Source()
	if err != nil {
		return nil, err
	}
	options := kafka.ReadOptions{Uncommitted: step.Uncommitted, Wait: longPoll}
	t := &topic{run: r, reader: client.NewReader(step.Topic, options)}
	if earlier := r.topics[step.Topic]; earlier != nil && !step.Upsert {
		t.reader = earlier.reader.Fork(options)
	}
	t.comparison, err = records.Expect(ctx, expected, step.Rules())
	return t, err
}

// withClue adds what is known of why records are missing.
func (r *Attached) withClue(ctx context.Context, t *topic, err error) error {
	if t.comparison.Counts().Missing == 0 {
		return err
	}
	switch last := r.lastException(ctx); {
	case last != nil:
		return problem.Failure("%w; %w", err, last).WithLog(last.Trace)
	case t.absent != nil:
		return problem.Failure("%w; %w", err, t.absent)
	case t.reader.HeldBack():
		return problem.Failure("%w", err).
			Try("An open transaction holds records back. Add a checkpoint step, or set a shorter execution.checkpointing.interval.")
	}
	return err
}

func (t *topic) read(ctx context.Context) (now reading, err error) {
	for began, caughtUp := time.Now(), false; !caughtUp && time.Since(began) < longRead; {
		caughtUp, err = t.reader.Poll(ctx, func(record records.Record) error {
			now.arrived = true
			t.comparison.Add(record)
			return nil
		})
		if t.absent = nil; errors.Is(err, kafka.ErrNoTopic) {
			t.absent, caughtUp = err, true
		} else if err != nil {
			return now, err
		}
		now.matched = caughtUp && t.comparison.Matched()
	}
	now.hopeless = t.comparison.Hopeless()
	return now, nil
}

// flush has an open transaction committed. Taking the checkpoint spares a wait
// for the job's own next one, which may be an hour away.
func (t *topic) flush(ctx context.Context, within time.Duration) (bool, error) {
	r := t.run
	if !t.reader.HeldBack() || slices.ContainsFunc(r.lab.Spec.FlinkServices(), r.outOfReach) {
		return false, nil
	}
	if _, err := r.checkpointAll(ctx, within); err != nil {
		return false, err
	}
	_ = wait.For(ctx, "a commit", commitLimit, func(ctx context.Context) error {
		if now, err := t.read(ctx); err == nil && !now.hopeless && t.reader.HeldBack() {
			return errUndecided
		}
		return nil
	}) // the read that follows meets the same errors
	return true, nil
}

func (t *topic) diff(ctx context.Context) (records.Diff, error) { return t.comparison.Diff(ctx) }

func (r *Attached) expectNothingMore(ctx context.Context) error {
	for _, name := range slices.Sorted(maps.Keys(r.topics)) {
		t := r.topics[name]
		if !t.closed {
			continue
		}
		if !slices.ContainsFunc(r.lab.Spec.Brokers(), func(broker string) bool { return !r.outOfReach(broker) }) {
			progress.Notice(ctx, "Kafka is left broken, so topic %s is not checked once more.", name)
			continue
		}
		t.reader = t.reader.Fork(kafka.ReadOptions{})
		if err := compare(ctx, "topic "+name+" got more after its last expect", t, patience{within: commitLimit}); err != nil {
			return err
		}
	}
	return nil
}
