package runner

import (
	"context"
	"errors"
	"maps"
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
	run        *Attached
	name       string
	goal       pipeline.Goal
	reader     *kafka.Reader
	comparison *records.Comparison
	// closed says that the scenario has accounted for every record that may come.
	closed bool
	// absent is why there is nothing to read yet. A job may still create the topic.
	absent error
}

func (r *Attached) expect(ctx context.Context, step *Expect) error {
	t, err := r.openTopic(ctx, step)
	if err != nil {
		return err
	}
	if earlier := r.topics[step.Topic]; earlier != nil {
		earlier.closed = false
	}
	if step.Uncommitted {
		t.goal.NoCheckpoint = "a checkpoint would commit the records that the step looks for"
	} else {
		r.topics[step.Topic], t.closed = t, true
	}
	outcome, err := compare(ctx, "topic "+step.Topic, t, patience{step.Within, step.Settle})
	r.noteOutcome(outcome, step.Settle, err)
	if err == nil && t.absent != nil {
		// Otherwise a misspelt topic would pass every check for no records.
		return problem.Failure("%w", t.absent).Try("List it under lab.kafka.topics, or check its spelling.")
	}
	if _, differs := errors.AsType[*mismatch](err); differs && problem.Of(err).Next == "" {
		return t.withClue(ctx, err)
	}
	return err
}

// openTopic goes on from the last expect, except that the final state of an upsert topic takes all of it.
func (r *Attached) openTopic(ctx context.Context, step *Expect) (*topic, error) {
	client, err := r.kafka()
	if err != nil {
		return nil, err
	}
	expected, err := step.Source()
	if err != nil {
		return nil, err
	}
	options := kafka.ReadOptions{Uncommitted: step.Uncommitted}
	t := &topic{
		run: r, name: step.Topic, reader: client.NewReader(step.Topic, options),
		goal: pipeline.Goal{Topics: []string{step.Topic}, Within: step.Within, Settle: step.Settle},
	}
	if earlier := r.topics[step.Topic]; earlier != nil && !step.Upsert {
		t.reader = earlier.reader.Fork(options)
	}
	t.comparison, err = records.Expect(ctx, expected, step.Rules())
	return t, err
}

// withClue adds what is known of why records are missing.
func (t *topic) withClue(ctx context.Context, err error) error {
	if t.comparison.Counts().Missing == 0 || problem.Of(err).Log != "" {
		return err
	}
	switch last := t.run.jobs.lastException(ctx); {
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

func (t *topic) rest(ctx context.Context) (pipeline.Outcome, error) { return t.run.rest(ctx, t.goal) }

func (t *topic) read(ctx context.Context) (now reading, err error) {
	caughtUp := false
	for began := time.Now(); !caughtUp && time.Since(began) < longRead; {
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
	}
	now.matched, now.hopeless = caughtUp && t.comparison.Matched(), t.comparison.Hopeless()
	now.behind, now.heldBack = !caughtUp, t.reader.HeldBack()
	return now, nil
}

// commit takes a checkpoint, if force is set, rather than wait for the job's own, which may be an hour away.
func (t *topic) commit(ctx context.Context, force bool) error {
	p, _, err := t.run.pipeline(ctx)
	if err != nil {
		return err
	}
	writers := slices.DeleteFunc(p.Jobs, func(j *pipeline.Job) bool { return !j.MayWrite(t.name) || j.Foreign && t.run.jobs.shared })
	for _, j := range writers {
		if never, err := p.NeverCommits(ctx, j); err != nil {
			return err
		} else if never {
			return problem.Failure("job %s writes to topic %s in a transaction, and has checkpointing off, so it never commits", j.Name(), t.name).
				Try("Set execution.checkpointing.interval, as production must.")
		}
	}
	if !force {
		return nil
	}
	writers = slices.DeleteFunc(writers, func(j *pipeline.Job) bool { return !j.AtRest() })
	for _, j := range writers {
		if err := t.run.checkpointJob(ctx, j.ID, t.goal.Within); err != nil {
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
	err := t.run.client.AwaitCommits(ctx, t.name, commitLimit)
	if _, late := errors.AsType[*wait.Timeout](err); late && ctx.Err() == nil {
		return problem.Failure("an open transaction that no running job commits hides the end of topic %s", t.name).
			Try("A job that ended has left it. Give its successor the same transactional-id prefix, or start that from a savepoint.")
	}
	return err
}

func (t *topic) diff(ctx context.Context) (records.Diff, error) { return t.comparison.Diff(ctx) }

// rested is a topic whose pipeline is at rest already.
type rested struct{ *topic }

func (rested) rest(context.Context) (pipeline.Outcome, error) { return pipeline.Outcome{}, nil }

// expectNothingMore waits for the pipeline, and checks each topic that an expect has accounted for once more.
func (r *Attached) expectNothingMore(ctx context.Context) error {
	goal := pipeline.Goal{Within: r.longestWithin, Settle: DefaultSettle}
	for _, name := range slices.Sorted(maps.Keys(r.topics)) {
		if r.topics[name].closed {
			goal.Topics = append(goal.Topics, name)
		}
	}
	outcome, err := r.rest(ctx, goal)
	if r.noteOutcome(pipeline.Outcome{Notes: outcome.Notes}, 0, err); err != nil {
		return err
	}
	for _, name := range goal.Topics {
		if !slices.ContainsFunc(r.lab.Spec.Brokers(), func(broker string) bool { return !r.faults.outOfReach(broker) }) {
			r.note("Kafka is left broken, so topic %s is not checked once more.", name)
			continue
		}
		what := "topic " + name + " got more after its last expect"
		if _, err := compare(ctx, what, rested{r.topics[name]}, patience{within: commitLimit}); err != nil {
			return err
		}
	}
	return nil
}
