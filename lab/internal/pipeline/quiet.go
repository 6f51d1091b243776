package pipeline

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"flinklab/lab/internal/wait"
)

var recordsInMetric = regexp.MustCompile(`^\d+\.numRecordsIn$`)

// awaitQuiet waits until no record has moved between tasks for the quiet period.
// It is the fallback for when a checkpoint cannot show that the jobs have finished.
func (w *waiter) awaitQuiet(ctx context.Context) error {
	if w.goal.Settle == 0 {
		return nil
	}
	var last string
	var since time.Time
	// Timers in a jar may keep records moving for ever, so running out of time is no error.
	err := wait.For(ctx, "quiet", w.goal.Settle+w.goal.Within/2, func(ctx context.Context) error {
		if now := w.recordsMoved(ctx); now != last || since.IsZero() {
			last, since = now, time.Now()
		}
		if time.Since(since) < w.goal.Settle {
			return errors.New("records are moving")
		}
		return nil
	})
	if err != nil {
		return context.Cause(ctx)
	}
	return nil
}

// recordsMoved returns the counts of records that the tasks have received, as text to compare.
func (w *waiter) recordsMoved(ctx context.Context) (counts string) {
	if slices.ContainsFunc(w.Jobs, func(job *Job) bool { return !w.skipped[job] && job.endless() }) {
		return ""
	}
	for _, job := range w.Jobs {
		if w.skipped[job] || job.progress.checkpointed || job.Only != nil {
			continue
		}
		for _, vertex := range job.Plan.Vertices {
			if len(vertex.Inputs) > 0 {
				metrics, _ := w.Cluster.Metrics().OfVertex(ctx, job.ID, vertex.ID, recordsInMetric.MatchString)
				counts += fmt.Sprint(metrics)
			}
		}
	}
	return counts
}
