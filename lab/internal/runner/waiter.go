package runner

import (
	"cmp"
	"context"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/stack"
)

// briefStart is how long a source may take to start if a later step expects that it never will.
const briefStart = 10 * time.Second

// waiter waits for the jobs to start, and to finish with their input.
type waiter struct {
	lab    *stack.Lab
	kafka  *kafkaConnection
	jobs   *jobSet
	faults *faults
	later  *laterSteps
	step   *currentStep
	// executed says that an exec step has run.
	executed bool
	// longestWithin is the timeout of the waits that have no within of their own.
	longestWithin time.Duration
}

// pipeline returns the jobs that a wait can follow, and why each of the others is blocked.
func (w *waiter) pipeline(ctx context.Context) (*pipeline.Pipeline, []string, error) {
	client, err := w.kafka.connect()
	if err != nil {
		return nil, nil, err
	}
	jobs, blocked, err := w.jobs.waitable(ctx, w.step.Verb)
	p := pipeline.New(w.lab, client, jobs...)
	p.Down, p.FaultActive = w.faults.isBroken, w.faults.inForce()
	return p, blocked, err
}

// rest waits until the jobs have finished with their input.
func (w *waiter) rest(ctx context.Context, goal pipeline.Goal) (pipeline.Outcome, error) {
	p, doubts, err := w.pipeline(ctx)
	if err != nil {
		return pipeline.Outcome{}, err
	}
	if query := goal.Query; query != nil && w.faults.blockingService() == "" {
		p.Jobs = append(slices.DeleteFunc(p.Jobs, func(j *pipeline.Job) bool { return j.ID == query.ID }), query)
	}
	goal.NoCheckpoint = cmp.Or(goal.NoCheckpoint, w.later.whyNoCheckpoint())
	outcome, err := p.Rest(ctx, goal)
	if w.executed {
		doubts = append(doubts, "an exec step may have left a program running")
	}
	outcome.Doubts = append(doubts, outcome.Doubts...)
	return outcome, err
}

// awaitStart waits for new jobs to choose their first offsets, before a step writes what they must read.
func (w *waiter) awaitStart(ctx context.Context) error {
	if !slices.ContainsFunc(w.jobs.list, func(j *job) bool { return !j.awaited }) {
		return nil
	}
	p, _, err := w.pipeline(ctx)
	if err != nil {
		return err
	}
	awaited := func(j *pipeline.Job) bool { return w.jobs.own(j.ID).awaited }
	p.Jobs = slices.DeleteFunc(w.jobs.ownAndListed(p.Jobs), awaited)
	within := DefaultWithin
	for _, j := range p.Jobs {
		w.jobs.own(j.ID).awaited = true
		if j.Optional {
			within = briefStart
		}
	}
	return p.AwaitStart(ctx, within)
}

// caughtUpJobs waits until the jobs have read their input, so that a snapshot holds all of it.
// It returns those that have not ended, newest first, and fails if there is none.
func (w *waiter) caughtUpJobs(ctx context.Context, within time.Duration) ([]flink.Job, error) {
	outcome, err := w.rest(ctx, pipeline.Goal{Within: within, NoCheckpoint: "the step takes its own"})
	w.step.noteOutcome(pipeline.Outcome{Notes: outcome.Notes}, 0, err)
	if err != nil {
		return nil, err
	}
	live, err := w.jobs.live(ctx)
	if err == nil && len(live) == 0 {
		return nil, w.jobs.noJob(ctx)
	}
	return newestFirst(live), err
}
