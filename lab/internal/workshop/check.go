package workshop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/wait"
)

const (
	// jobPatience is how long a check gives a running job to write its records.
	jobPatience = 2 * time.Second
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
	if err := s.Lab.CheckUp(ctx); err != nil {
		return nil, err
	}
	if err := s.Lab.Alive(ctx); err != nil {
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
		return check.Topic.look(ctx, s.Lab)
	case check.Job != nil:
		return check.Job.look(ctx, s.Lab)
	}
	steps := check.Steps
	for _, name := range slices.Backward(check.Tables) {
		statements, err := readDefinitions(s.Folder(), name)
		if err != nil {
			return err
		}
		steps = append([]spec.Step{{SQL: &spec.SQL{Script: spec.Script{Statements: statements}}}}, steps...)
	}
	results, err := s.run(ctx, steps)
	// The step's own failure leaves out its line in workshop.yaml, which is nothing to the attendee.
	for _, result := range results {
		switch {
		case result.Failure == nil:
		case result.Verb == "exec" && result.Output != "":
			return errors.New(strings.TrimSpace(result.Output))
		default:
			return result.Failure.Err()
		}
	}
	return err
}

// readDefinitions returns those statements of an attendee's file that define something and start nothing.
func readDefinitions(folder, name string) ([]spec.Statement, error) {
	file, err := os.OpenInRoot(folder, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s in %s", name, folder)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	statements, err := stack.ReadScript(name, file)
	if err != nil {
		return nil, err
	}
	defines := regexp.MustCompile(`(?i)^(CREATE\s+(TEMPORARY\s+)?(SYSTEM\s+)?(TABLE|VIEW|FUNCTION)\b|ALTER\s+TABLE\b|ADD\s+JAR\b|SET\s*'table\.)`)
	fills := regexp.MustCompile(`(?is)^CREATE\s+(TEMPORARY\s+)?TABLE\b.*\bAS[\s(]+(SELECT|WITH|VALUES|TABLE)\b`)
	var definitions []spec.Statement
	for _, statement := range statements {
		if defines.MatchString(statement.Text) && !fills.MatchString(statement.Text) {
			definitions = append(definitions, spec.Statement{Text: statement.Text, At: spec.Position{File: name, Line: statement.Line}})
		}
	}
	if len(definitions) == 0 {
		return nil, fmt.Errorf("%s creates no table", name)
	}
	return definitions, nil
}
