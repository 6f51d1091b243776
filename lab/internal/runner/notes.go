package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/progress"
)

// note adds a remark to the step that is being taken.
func (r *Attached) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(r.step.Notes, note) {
		r.step.Notes = append(r.step.Notes, note)
	}
}

// noteOutcome adds what a wait found out and, if the step has passed on a quiet period alone, why.
func (r *Attached) noteOutcome(outcome pipeline.Outcome, settle time.Duration, failure error) {
	for _, note := range outcome.Notes {
		r.note("%s", note)
	}
	if failure == nil && len(outcome.Doubts) > 0 {
		r.note("This rests on %s of quiet, because %s.", settle, strings.Join(outcome.Doubts, "; "))
	}
}

// showNotes tells the user those of a step's notes that are not already on the screen.
func (r *Attached) showNotes(ctx context.Context) {
	for _, note := range r.step.Notes {
		if !slices.Contains(r.shown, note) {
			progress.Notice(ctx, "  %s", note)
		}
	}
	if len(r.step.Notes) > 0 {
		r.shown = r.step.Notes
	}
}
