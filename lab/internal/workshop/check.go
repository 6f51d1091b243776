package workshop

import (
	"cmp"
	"context"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/wait"
)

const (
	// jobPatience is how long a check gives a running job to write its records.
	jobPatience = 2 * time.Second
	// restLimit is how long a check waits for the jobs to finish with their input.
	restLimit = 20 * time.Second
	// solutionPatience is how long a solution may take to show, on a busy machine.
	solutionPatience = 90 * time.Second
)

// Verdict is how one check came out.
type Verdict struct {
	*Check
	// Looked is false for the checks after one that failed.
	Looked bool
	// Found is what was wrong, or nil.
	Found error
}

// Met reports whether the check passed.
func (v Verdict) Met() bool { return v.Looked && v.Found == nil }

// Check looks at the lab, up to the first check that fails. It changes only the stored progress.
func (s *Session) Check(ctx context.Context) ([]Verdict, error) {
	if !s.saved.Ready {
		return nil, problem.Input("setting up %s was interrupted", s.Place()).Try("Finish it with `lab workshop reset --keep-files`.")
	}
	if err := s.Lab.Containers.CheckUp(ctx); err != nil {
		return nil, err
	}
	if err := s.Lab.Containers.Alive(ctx); err != nil {
		return nil, err
	}
	return s.check(ctx, 0)
}

func (s *Session) check(ctx context.Context, patience time.Duration) ([]Verdict, error) {
	verdicts := make([]Verdict, len(s.Lesson.Checks))
	passed := true
	for i := range verdicts {
		verdicts[i] = Verdict{Check: &s.Lesson.Checks[i], Looked: passed}
		if passed {
			verdicts[i].Found = s.await(progress.Silent(ctx), verdicts[i].Check, patience)
			passed = verdicts[i].Found == nil
		}
		if err := notTheAttendees(ctx, verdicts[i].Found); err != nil {
			return nil, err
		}
	}
	if passed && !s.Passed(s.Lesson) {
		s.saved.Passed = append(s.saved.Passed, s.Lesson.ID())
		return verdicts, s.save()
	}
	return verdicts, nil
}

// notTheAttendees picks out the errors that say nothing about the attendee's work.
func notTheAttendees(ctx context.Context, err error) error {
	if ctx.Err() != nil || err != nil && problem.Of(err).Kind == problem.Environment {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

// await looks once and then, for as long as it has patience, again.
func (s *Session) await(ctx context.Context, check *Check, patience time.Duration) error {
	err := s.look(ctx, check)
	if err != nil && check.Topic != nil && s.anyJobWorks(ctx) {
		patience = max(patience, jobPatience)
	}
	if err == nil || patience == 0 {
		return err
	}
	again := wait.For(ctx, "the check", patience, func(limited context.Context) error {
		found := s.look(limited, check)
		if limited.Err() == nil {
			err = found
		}
		return found
	})
	if again == nil {
		return nil
	}
	return err
}

func (s *Session) look(ctx context.Context, check *Check) error {
	switch {
	case check.Topic != nil:
		return s.lookAtTopic(ctx, check.Topic)
	case check.Job != nil:
		return check.Job.look(ctx, s.Lab)
	}
	return s.lookBySteps(ctx, check)
}

// lookAtTopic looks once more, when the jobs are at rest, for a record that must not be there.
func (s *Session) lookAtTopic(ctx context.Context, check *TopicCheck) error {
	if err := check.look(ctx, s.Lab); err != nil || len(check.Lacks) == 0 {
		return err
	}
	run := runner.Attach(s.host, s.Lab)
	defer run.Close(ctx)
	if err := run.Rest(ctx, check.Name, restLimit); err != nil {
		return err
	}
	return check.look(ctx, s.Lab)
}

func (s *Session) anyJobWorks(ctx context.Context) bool {
	jobs, _ := s.Lab.Flink().Jobs(ctx)
	return slices.ContainsFunc(jobs, flink.Job.Working)
}
