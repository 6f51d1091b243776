package runner

import (
	"cmp"
	"context"
	"slices"
	"time"

	"flinklab/lab/internal/pipeline"
)

// briefStart is how long a source may take to start if a later step expects that it never will.
const briefStart = 10 * time.Second

// pipeline returns the jobs that a wait can follow, and why each of the others is blocked.
func (r *Attached) pipeline(ctx context.Context) (*pipeline.Pipeline, []string, error) {
	client, err := r.kafka()
	if err != nil {
		return nil, nil, err
	}
	jobs, blocked, err := r.jobs.waitable(ctx, r.step.Verb)
	p := pipeline.New(r.lab, client, jobs...)
	p.Down, p.FaultInForce = r.faults.isBroken, r.faults.inForce()
	return p, blocked, err
}

// rest waits until the jobs have finished with their input.
func (r *Attached) rest(ctx context.Context, goal pipeline.Goal) (pipeline.Outcome, error) {
	p, doubts, err := r.pipeline(ctx)
	if err != nil {
		return pipeline.Outcome{}, err
	}
	if query := goal.Query; query != nil && r.faults.blockingService() == "" {
		p.Jobs = append(slices.DeleteFunc(p.Jobs, func(j *pipeline.Job) bool { return j.ID == query.ID }), query)
	}
	goal.NoCheckpoint = cmp.Or(goal.NoCheckpoint, r.outlook.whyNoCheckpoint())
	outcome, err := p.Rest(ctx, goal)
	if r.executed {
		doubts = append(doubts, "an exec step may have left a program running")
	}
	outcome.Doubts = append(doubts, outcome.Doubts...)
	return outcome, err
}

// Rest waits until the lab's jobs have finished with their input, as far as that can be known without a
// checkpoint. It is for a check that then reads the topic itself.
func (r *Attached) Rest(ctx context.Context, topic string, within time.Duration) error {
	r.step = &StepResult{}
	_, err := r.rest(ctx, pipeline.Goal{Topics: []string{topic}, Within: within, Settle: DefaultSettle})
	return r.lab.MaskError(err)
}

// awaitStart waits for new jobs to fix where they start, before a step writes what they must read.
func (r *Attached) awaitStart(ctx context.Context) error {
	if !slices.ContainsFunc(r.jobs.list, func(j *job) bool { return !j.awaited }) {
		return nil
	}
	p, _, err := r.pipeline(ctx)
	if err != nil {
		return err
	}
	p.Jobs = slices.DeleteFunc(r.jobs.ownAndListed(p.Jobs), func(j *pipeline.Job) bool { return r.jobs.own(j.ID).awaited })
	within := DefaultWithin
	for _, j := range p.Jobs {
		if r.jobs.own(j.ID).awaited = true; j.Optional {
			within = briefStart
		}
	}
	return p.AwaitStart(ctx, within)
}
