package runner

import (
	"context"
	"time"

	"flinklab/lab/internal/pipeline"
)

// Checkpoint completes a checkpoint of every running job.
type Checkpoint struct {
	Within time.Duration `yaml:"within,omitempty"`
}

// Help describes each key.
func (Checkpoint) Help() map[string]string {
	return map[string]string{
		"within": "How long to wait for the jobs to run and the checkpoints to complete. Default 60s.",
	}
}

func (p *Checkpoint) check(c *stepChecker) { c.within(&p.Within) }

func (*Checkpoint) subject() string { return "" }

func (p *Checkpoint) traits() traits { return traits{watched: true, within: p.Within} }

func (*Checkpoint) inputs() inputs { return inputs{} }

func (p *Checkpoint) run(ctx context.Context, r *Attached) error {
	live, err := r.waits.caughtUpJobs(ctx, p.Within)
	for _, state := range live {
		// One that an error step has seen fail may be restarting for ever.
		if j := r.jobs.own(state.ID); j != nil && len(j.expected) > 0 && !state.Working() && len(live) > 1 {
			continue
		}
		if err := r.jobs.checkpoint(ctx, state.ID, p.Within); err != nil {
			return err
		}
	}
	if err != nil || !r.later.restartAhead() {
		return err
	}
	// The next job may start from the offsets of its consumer group.
	jobs, _, err := r.waits.pipeline(ctx)
	if err == nil {
		r.step.noteOutcome(pipeline.Outcome{Notes: jobs.AwaitGroupOffsets(ctx)}, 0, nil)
	}
	return err
}
