package workshop

import (
	"context"
	"errors"
	"fmt"
	"os"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/stack"
)

// Prove runs lessons in a lab of its own, and fails unless each of their checks fails before
// the solution and passes after it.
func Prove(ctx context.Context, host *stack.Host, w *Workshop, lessons []*Lesson) (err error) {
	folder, err := os.MkdirTemp("", "lab-workshop-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	s, err := newSession(host, w, runner.TemporaryName(w.ID), state{Folder: folder})
	if err != nil {
		return err
	}
	s.options.Temporary = true
	defer func() {
		if s.Lab != nil {
			err = errors.Join(err, s.Lab.Purge(context.WithoutCancel(ctx)))
		}
	}()
	// The first start shows its progress, because it may have much to download.
	if err := s.up(ctx, *lessons[0].Lab); err != nil {
		return err
	}
	for _, lesson := range lessons {
		title := fmt.Sprintf("Lesson %d: %s", lesson.Number, lesson.Title)
		err := progress.Phase(ctx, title, func() error { return proveLesson(progress.Silent(ctx), s, lesson) })
		if err != nil {
			return fmt.Errorf("%s, lesson %d: %w", w.ID, lesson.Number, err)
		}
	}
	return nil
}

func proveLesson(ctx context.Context, s *Session, lesson *Lesson) error {
	if err := s.Reset(ctx, lesson, false); err != nil {
		return fmt.Errorf("setting up: %w", err)
	}
	for i := range lesson.Checks {
		found := newChecker(s).retry(ctx, &lesson.Checks[i], 0)
		if found == nil {
			return problem.Failure("the check %q passes before the solution", lesson.Checks[i].Goal).
				Try("Have it look for something that only the attendee's work brings about.")
		}
		if err := environmentError(ctx, found); err != nil {
			return err
		}
	}
	if err := runShows(ctx, s); err != nil {
		return fmt.Errorf("shows: %w", err)
	}
	if err := errors.Join(s.writeFiles(ctx, lesson.solutionFiles, nil), s.applySolution(ctx)); err != nil {
		return fmt.Errorf("the solution: %w", err)
	}
	verdicts, err := s.check(ctx, solutionTimeout)
	for _, verdict := range verdicts {
		if verdict.Found != nil {
			return fmt.Errorf("the check %q fails after the solution: %w", verdict.Goal, verdict.Found)
		}
	}
	return err
}

// runShows runs the lesson's shows steps. It then cancels their jobs, which could make a wrong solution pass.
func runShows(ctx context.Context, s *Session) error {
	if len(s.Lesson.Shows) == 0 {
		return nil
	}
	run := runner.Attach(s.host, s.Lab)
	defer run.Close(ctx)
	if _, err := run.Do(ctx, s.Lesson.Shows); err != nil {
		return err
	}
	return run.CancelJobs(ctx)
}
