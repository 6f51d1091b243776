package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/wait"
)

// expectError cancels the jobs that it starts itself, whatever comes of them.
func (r *Attached) expectError(ctx context.Context, step *Error) (err error) {
	var submission stack.Submission
	if step.Submit != nil {
		if submission, err = r.prepare(ctx, step.Submit); err != nil {
			return err
		}
	}
	earlier := len(r.jobs.list)
	defer func() {
		if err = cmp.Or(err, r.jobs.cancelFrom(ctx, earlier)); err == nil && (step.SQL != nil || step.Submit != nil) {
			r.logs.close(ctx, r.outlook.ahead)
		}
	}()
	provoke := func(ctx context.Context) error {
		switch {
		case step.SQL != nil && step.SQL.Service != "":
			return r.runInDatabase(ctx, step.SQL)
		case step.SQL != nil:
			return r.fromSavepoint(ctx, step.SQL, func(s Statement) error { return r.execute(ctx, s, flink.Output{}) })
		case step.Submit != nil:
			return r.lab.Submit(ctx, submission)
		}
		return nil
	}
	late := problem.Failure("no error with %s came within %s", quoted(step.Contains), step.Within)
	limited, cancel := context.WithTimeoutCause(ctx, step.Within, late)
	defer cancel()
	if step.Service != "" {
		err = r.expectLogged(limited, step, provoke)
	} else {
		err = r.expectThrown(limited, step, provoke)
	}
	if err != nil && limited.Err() != nil {
		return context.Cause(limited)
	}
	return err
}

func (r *Attached) expectThrown(ctx context.Context, step *Error, provoke func(context.Context) error) error {
	earlier := len(r.jobs.list)
	thrown := provoke(ctx)
	switch {
	case thrown != nil && (ctx.Err() != nil || problem.Of(thrown).Kind != problem.Failed):
		return thrown
	case thrown != nil:
		return r.sight(step, thrown)
	case step.SQL == nil && step.Submit == nil:
		return r.expectJobFailure(ctx, step, r.jobs.list)
	case len(r.jobs.list) > earlier:
		return r.expectJobFailure(ctx, step, r.jobs.list[earlier:])
	}
	return problem.Failure("expected an error with %s, but it succeeded", quoted(step.Contains))
}

// sight records an error if it is the expected one.
func (r *Attached) sight(step *Error, thrown error) error {
	p := problem.Of(thrown)
	failure, ofJob := errors.AsType[*flink.Failure](thrown)
	message := p.Error()
	if ofJob {
		message = strings.Replace(message, failure.JobName, "", 1) // it is made of the statement
	}
	if step.SQL != nil {
		for _, statement := range step.SQL.Statements {
			message = strings.TrimPrefix(message, statement.At.String()+": ") // a file's name is no part of the error
		}
	}
	text, echoes := message+"\n"+p.Log+"\n"+p.Next, r.echoes(step)
	missing := slices.DeleteFunc(slices.Clone(step.Contains), func(sought string) bool { return echoes.shows(text, sought, true) })
	if len(missing) > 0 {
		return fmt.Errorf("the error does not contain %s: %w", quoted(missing), thrown)
	}
	seen := &Sighting{Service: spec.SQLClient, Source: "statement", Message: cmp.Or(flink.RootCause(p.Log), p.Error()), Log: p.Log}
	if ofJob {
		seen.Service, seen.Source = cmp.Or(failure.Host, spec.Jobmanager), "job"
	} else if step.Submit != nil {
		seen.Source = "submit"
	} else if step.SQL != nil {
		seen.Service = cmp.Or(step.SQL.Service, seen.Service)
	}
	r.step.Seen = seen
	return nil
}

// expectJobFailure gives up early once none of the jobs is left to fail in the expected way.
func (r *Attached) expectJobFailure(ctx context.Context, step *Error, jobs []*job) error {
	return wait.For(ctx, "a job to fail", step.Within, func(ctx context.Context) error {
		outcome := wait.Stop(problem.Failure("expected a job to fail with %s, but none is running", quoted(step.Contains)))
		pending := false
		for _, j := range jobs {
			state, found, err := r.cluster.Job(ctx, j.ID)
			if err != nil || !found || state.State == flink.Canceled {
				pending = pending || !j.ended
				continue
			}
			failures, _ := r.cluster.Failures(ctx, state)
			for _, failure := range failures {
				if failure.Time > j.used && r.sight(step, failure.Problem()) == nil {
					j.matched = failures[0].Time
					r.jobs.expect(j, step)
					return nil
				}
			}
			accounted := func(failure *flink.Failure) bool { return failure.Time <= j.matched }
			if fatal := j.excuses.fatal(state, failures, accounted, r.faults.inForce()); fatal != nil {
				outcome = wait.Stop(r.sight(step, fatal.Problem()))
			} else if !state.Ended() || state.State == flink.Failed && len(failures) == 0 {
				pending = true
			}
		}
		if pending {
			return fmt.Errorf("none has failed with %s", quoted(step.Contains))
		}
		return outcome
	})
}
