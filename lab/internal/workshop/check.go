package workshop

import (
	"context"
	"time"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
)

// solutionTimeout is how long a solution may take to pass its checks, on a busy machine.
const solutionTimeout = 90 * time.Second

// Verdict is the result of one check.
type Verdict struct {
	*Check
	// Ran is false for the checks after one that failed, which do not run.
	Ran bool
	// Found is what was wrong, or nil.
	Found error
}

// Passed reports whether the check passed.
func (v Verdict) Passed() bool { return v.Ran && v.Found == nil }

// Check runs the lesson's checks, up to the first that fails. It changes only the stored progress.
func (s *Session) Check(ctx context.Context) ([]Verdict, error) {
	if !s.saved.Ready {
		return nil, problem.Input("setting up %s was interrupted", s.Place()).
			Try("Finish it with `lab workshop reset --keep-files`.")
	}
	if err := s.Lab.Containers.CheckUp(ctx); err != nil {
		return nil, err
	}
	if err := s.Lab.Containers.Alive(ctx); err != nil {
		return nil, err
	}
	return s.check(ctx, 0)
}

// check retries each check until the timeout, and saves a pass.
func (s *Session) check(ctx context.Context, timeout time.Duration) ([]Verdict, error) {
	c := newChecker(s)
	verdicts := make([]Verdict, len(s.Lesson.Checks))
	passed := true
	for i := range verdicts {
		verdicts[i] = Verdict{Check: &s.Lesson.Checks[i], Ran: passed}
		if passed {
			verdicts[i].Found = c.retry(progress.Silent(ctx), verdicts[i].Check, timeout)
			passed = verdicts[i].Found == nil
		}
		if err := environmentError(ctx, verdicts[i].Found); err != nil {
			return nil, err
		}
	}
	if passed && !s.Passed(s.Lesson) {
		s.saved.Passed = append(s.saved.Passed, s.Lesson.ID())
		return verdicts, s.save()
	}
	return verdicts, nil
}

// environmentError returns an error only if a check was interrupted or failed because of the machine.
// That says nothing about the attendee's work.
func environmentError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil && problem.Of(err).Kind == problem.Environment {
		return err
	}
	return nil
}
