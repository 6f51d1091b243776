package runner

import (
	"context"
	"errors"
	"sync"
	"time"

	"flinklab/lab/internal/mask"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/sqltext"
)

// slowPhase is how long a part of a step takes before it is shown by itself.
const slowPhase = 8 * time.Second

func skipped(steps []Step) []StepResult {
	results := make([]StepResult, len(steps))
	secrets := secretsOf(steps)
	for i, step := range steps {
		results[i] = StepResult{
			Verb: step.Verb(), Title: secrets.Mask(step.title()), Note: secrets.Mask(step.Note),
			At: step.At, Status: Skipped, secrets: secrets,
		}
	}
	return results
}

func finalCheck() StepResult {
	return StepResult{Verb: "end", Title: "Check for late records and failures", Status: Skipped}
}

// record does a step's work as one phase, and writes its masked outcome to result.
// The work sees errors and logs as they are, so that masking never changes a verdict.
func record(
	ctx context.Context, result *StepResult, ofLab func(string) string, work func(context.Context) error,
) error {
	hide := func(text string) string {
		if text == "" {
			return ""
		}
		return result.secrets.Mask(ofLab(text))
	}
	result.Start, result.Title, result.Note = time.Now(), hide(result.Title), hide(result.Note)
	err := progress.Phase(ctx, result.Title, func() error {
		return work(mask.Off(slowPhasesOnly(maskingProgress(ctx, hide))))
	})
	result.Duration, result.Status, result.Output = time.Since(result.Start), Passed, hide(result.Output)
	for i, statement := range result.SQL {
		result.SQL[i] = hide(sqltext.WithoutComments(statement))
	}
	for i, note := range result.Notes {
		result.Notes[i] = hide(note)
	}
	if seen := result.Seen; seen != nil {
		seen.Message, seen.Log = hide(seen.Message), hide(seen.Log)
	}
	if err == nil {
		return nil
	}
	result.Status, result.Failure = Failed, describeFailure(err, hide)
	if ctx.Err() != nil {
		result.Failure.Message = "interrupted"
		return context.Cause(ctx)
	}
	return result.Failure.Err()
}

func describeFailure(err error, hide func(string) string) *Failure {
	p := problem.Of(err)
	failure := &Failure{Kind: p.Kind, Message: hide(p.Error()), Log: hide(p.Log), Next: hide(p.Next)}
	if m, ok := errors.AsType[*mismatch](err); ok {
		failure.Diff = m.diff.Masked(hide)
	}
	return failure
}

func maskingProgress(ctx context.Context, hide func(string) string) context.Context {
	return progress.With(ctx, func(event progress.Event) {
		event.Title = hide(event.Title)
		progress.Emit(ctx, event)
	})
}

// slowPhasesOnly keeps a step to one line, but lets notices through, and the
// likes of a first download.
func slowPhasesOnly(ctx context.Context) context.Context {
	type phase struct {
		title string
		start time.Time
	}
	var mu sync.Mutex
	hidden := map[phase]bool{}
	return progress.With(ctx, func(event progress.Event) {
		mu.Lock()
		defer mu.Unlock()
		key := phase{event.Title, event.Start}
		switch {
		case event.Kind == progress.Began:
			hidden[key] = true
			time.AfterFunc(slowPhase, func() {
				mu.Lock()
				defer mu.Unlock()
				if hidden[key] {
					delete(hidden, key)
					progress.Emit(ctx, event)
				}
			})
		case event.Kind == progress.Ended && hidden[key]:
			delete(hidden, key)
		default:
			progress.Emit(ctx, event)
		}
	})
}
