package runner

import (
	"context"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/pipeline"
)

// cancelPatience is how long cancel lets the jobs work through their input.
const cancelPatience = 10 * time.Second

func (r *Attached) cancel(ctx context.Context) error {
	if slices.ContainsFunc(r.jobs.list, func(j *job) bool { return !j.ended && j.lostTo == "" }) {
		if err := r.watching(ctx, r.noteWhatCancelDrops); err != nil {
			return err
		}
	}
	// Cancelling must not bury a failure that nobody has looked at yet.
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
	r.logs.close(ctx, r.outlook.ahead)
	return nil
}

// noteWhatCancelDrops says if the jobs end with input that they have not read, or output that they have not committed.
func (r *Attached) noteWhatCancelDrops(ctx context.Context) error {
	goal := pipeline.Goal{Within: cancelPatience, Settle: DefaultSettle, NoCheckpoint: "a cancel takes none"}
	if _, err := r.rest(ctx, goal); err != nil {
		r.note("No check will see what the jobs had still to do: %v.", err)
		return context.Cause(ctx)
	}
	if r.faults.inForce() {
		return nil
	}
	topics, err := r.client.Topics(ctx)
	for _, topic := range topics {
		if !slices.ContainsFunc(r.jobs.list, func(j *job) bool { return !j.ended && j.MayWrite(topic) }) {
			continue
		}
		stable, _ := r.client.StableEnds(ctx, topic)
		if ends, err := r.client.Ends(ctx, topic); err == nil && !slices.Equal(stable, ends) {
			r.note("This aborts an open transaction on topic %s, so no check will see its records. A checkpoint step commits them.", topic)
		}
	}
	return err
}

// CancelJobs cancels the jobs that the steps have started, even if ctx has ended.
func (r *Attached) CancelJobs(ctx context.Context) error { return r.jobs.cancelFrom(ctx, 0) }
