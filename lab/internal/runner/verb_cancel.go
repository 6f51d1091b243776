package runner

import (
	"context"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/pipeline"
)

// Cancel cancels every running job.
type Cancel struct{}

// cancelTimeout is how long cancel lets the jobs work through their input.
const cancelTimeout = 10 * time.Second

func (*Cancel) check(*stepChecker) {}

func (*Cancel) subject() string { return "" }

func (*Cancel) traits() traits { return traits{endsJobs: true, cancelsJobs: true} }

func (*Cancel) inputs() inputs { return inputs{} }

func (c *Cancel) run(ctx context.Context, r *Attached) error {
	if slices.ContainsFunc(r.jobs.list, func(j *job) bool { return !j.ended && j.lostTo == "" }) {
		note := func(ctx context.Context) error { return c.noteLostWork(ctx, r) }
		if err := r.watcher.during(ctx, note); err != nil {
			return err
		}
	}
	// Cancelling must not hide a failure that nobody has looked at yet.
	if err := r.jobs.check(ctx, r.jobs.list); err != nil {
		return err
	}
	live, err := r.jobs.live(ctx)
	if err != nil {
		return err
	}
	if err := r.jobs.cancelIDs(ctx, flink.IDs(live)...); err != nil {
		return err
	}
	for _, j := range r.jobs.list {
		j.ended = true
	}
	r.logs.close(ctx, r.later.steps)
	return nil
}

// noteLostWork says if the jobs end with input that they have not read, or output that they have not committed.
func (*Cancel) noteLostWork(ctx context.Context, r *Attached) error {
	goal := pipeline.Goal{Within: cancelTimeout, Settle: DefaultSettle, NoCheckpoint: "a cancel takes none"}
	if _, err := r.waits.rest(ctx, goal); err != nil {
		r.step.note("No check will see what the jobs had still to do: %v.", err)
		return context.Cause(ctx)
	}
	if r.faults.inForce() {
		return nil
	}
	topics, err := r.kafka.client.Topics(ctx)
	for _, topic := range topics {
		if !slices.ContainsFunc(r.jobs.list, func(j *job) bool { return !j.ended && j.MayWrite(topic) }) {
			continue
		}
		stable, _ := r.kafka.client.StableEnds(ctx, topic)
		if ends, err := r.kafka.client.Ends(ctx, topic); err == nil && !slices.Equal(stable, ends) {
			r.step.note("This aborts an open transaction on topic %s, so no check will see its records. "+
				"A checkpoint step commits them.", topic)
		}
	}
	return err
}
