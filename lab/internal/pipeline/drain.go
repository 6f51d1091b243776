package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// progress is how far a job has worked through one state of its input.
type progress struct {
	// input identifies the state: the attempt, and the end offsets of the topics.
	input string
	// caughtUp is when the sources were found to have read that input.
	caughtUp time.Time
	// processed is when the input was first known to have reached every operator.
	processed time.Time
	// flushed is when the last flush began, and checkpointed says that it was a checkpoint.
	flushed      time.Time
	checkpointed bool
	// doubt is why that flush may have left something behind.
	doubt string
}

// drain pushes what a job has read through to its sinks, and reports whether that took any work.
func (w *waiter) drain(ctx context.Context, job *Job) (worked bool, err error) {
	p := &job.progress
	if doubt := doubtAbout(job); doubt != "" {
		w.outcome.Doubt("job %s %s", job.name, doubt)
	}
	noCheckpoint, err := w.whyNoCheckpoint(ctx, job)
	if err != nil {
		return false, err
	}
	windowTime, err := w.windowTime(job, noCheckpoint == "")
	if err != nil {
		return false, err
	}
	needsCheckpoint := noCheckpoint == "" && !p.checkpointed && p.doubt == ""
	if p.processed.IsZero() || needsCheckpoint {
		worked = true
		err = w.flushAt(ctx, job, p.caughtUp.Add(w.watermarkTime(job)), noCheckpoint)
		if err == nil && p.processed.IsZero() {
			p.processed = time.Now()
		}
	}
	windowsDue := p.processed.Add(windowTime)
	if err == nil && windowTime > 0 && p.flushed.Before(windowsDue) {
		worked = true
		err = w.flushAt(ctx, job, windowsDue, noCheckpoint)
	}
	if errors.Is(err, errRestarted) {
		return true, nil // the next round starts over with the new attempt
	}
	if p.doubt != "" {
		w.outcome.Doubt("%s", p.doubt)
	} else if !p.checkpointed {
		w.outcome.Doubt("%s", noCheckpoint)
	}
	if err == nil && job.Rows != nil {
		err = w.awaitRows(ctx, job, worked)
	}
	return worked, err
}

// flushAt waits for the job's timers to be due, and then takes a checkpoint unless there is a reason not to.
func (w *waiter) flushAt(ctx context.Context, job *Job, due time.Time, noCheckpoint string) error {
	if left := time.Until(due); left > 0 {
		w.deadline = w.deadline.Add(left)
		err := w.until(ctx, func(ctx context.Context) error {
			if err := w.checkSameAttempt(ctx, job); err != nil || time.Now().After(due) {
				return err
			}
			return fmt.Errorf("the timers of job %s are not due yet", job.name)
		})
		if err != nil {
			return err
		}
	}
	began := time.Now()
	if noCheckpoint == "" {
		if err := w.checkpoint(ctx, job); err != nil {
			return err
		}
	}
	job.progress.flushed = began
	job.progress.checkpointed = noCheckpoint == "" && job.progress.doubt == ""
	return nil
}
