package runner

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
)

// currentStep fills in the result of the step that is running.
type currentStep struct {
	*StepResult
	// shown holds the notes that the user was told last.
	shown []string
}

// maxOutput is how much of what a step prints is kept, in bytes.
const maxOutput = 64 << 10

// programLimit is how long a command or a job's main method may run.
const programLimit = 10 * time.Minute

// note adds a remark to the step that is being taken.
func (s *currentStep) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(s.Notes, note) {
		s.Notes = append(s.Notes, note)
	}
}

// noteOutcome adds what a wait found out and, if the step has passed on a quiet period alone, why.
func (s *currentStep) noteOutcome(outcome pipeline.Outcome, settle time.Duration, failure error) {
	for _, note := range outcome.Notes {
		s.note("%s", note)
	}
	if failure == nil && len(outcome.Doubts) > 0 {
		s.note("This rests on %s of quiet, because %s.", settle, strings.Join(outcome.Doubts, "; "))
	}
}

// showNotes tells the user those of a step's notes that are not already on the screen.
func (s *currentStep) showNotes(ctx context.Context) {
	for _, note := range s.Notes {
		if !slices.Contains(s.shown, note) {
			progress.Notice(ctx, "  %s", note)
		}
	}
	if len(s.Notes) > 0 {
		s.shown = s.Notes
	}
}

func (s *currentStep) keepRow(row flink.Row) bool {
	if len(s.Output) < maxOutput {
		s.Output += strings.Join(row.Cells(), "\t") + "\n"
	}
	return true
}

// program runs a command or a main method, which prints to out.
type program func(ctx context.Context, out *printed) error

// runProgram keeps what a program prints, which must include each of prints.
func (s *currentStep) runProgram(ctx context.Context, prints []string, run program) error {
	late := problem.Failure("the program is still running after %s", programLimit)
	ctx, cancel := context.WithTimeoutCause(ctx, programLimit, late)
	defer cancel()
	out := newPrinted(prints)
	err := run(ctx, out)
	s.Output = out.start()
	if missing := out.missing(); err == nil && len(missing) > 0 {
		return problem.Failure("the program did not print %s", quoted(missing))
	}
	return err
}
