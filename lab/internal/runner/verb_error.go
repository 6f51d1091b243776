package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/wait"
)

// Error expects an error. With Service it must be in that service's log. Otherwise it must
// come from SQL or Submit or, without either, from a job that an earlier step started.
type Error struct {
	Contains []string      `yaml:"contains" spec:"short,required"`
	SQL      *SQL          `yaml:"sql,omitempty"`
	Submit   *Submit       `yaml:"submit,omitempty"`
	Service  string        `yaml:"service,omitempty"`
	Within   time.Duration `yaml:"within,omitempty"`
}

// Help describes each key.
func (Error) Help() map[string]string {
	return map[string]string{
		"contains": "Texts that must all be in the error.",
		"sql":      "Statements that cause the error.",
		"submit":   "A job that causes the error.",
		"service":  "The service whose log must show the error.",
		"within":   "How long to wait for the error. Default 60s.",
	}
}

func (e *Error) check(c *stepChecker) {
	if len(e.Contains) == 0 {
		c.Report(&e.Contains, problem.Input("error needs a text to look for"))
	}
	if e.SQL != nil && e.Submit != nil {
		c.OneOf(e, "error", "sql", "submit")
	}
	if e.SQL != nil {
		e.SQL.check(c)
	}
	if e.Submit != nil {
		e.Submit.check(c)
	}
	if e.Service != "" {
		c.service(&e.Service)
	}
	c.within(&e.Within)
}

func (e *Error) subject() string {
	return strings.Join(strings.Fields(strings.Join(e.Contains, ", ")), " ")
}

func (e *Error) traits() traits {
	if e.hasTrigger() {
		return traits{expectsError: true}
	}
	return traits{expectsError: true, awaitedError: e}
}

func (e *Error) inputs() inputs {
	switch {
	case e.SQL != nil:
		return e.SQL.inputs()
	case e.Submit != nil:
		return e.Submit.inputs()
	}
	return inputs{}
}

// hasTrigger reports whether the step causes the error itself.
func (e *Error) hasTrigger() bool { return e.SQL != nil || e.Submit != nil }

// isIn reports whether a log has every text that the step looks for.
func (e *Error) isIn(log string) bool {
	return !slices.ContainsFunc(e.Contains, func(text string) bool { return !strings.Contains(log, text) })
}

// run cancels the jobs that it starts itself, whatever comes of them.
func (e *Error) run(ctx context.Context, r *Attached) (err error) {
	var submission stack.Submission
	if e.Submit != nil {
		if submission, err = e.Submit.prepare(ctx, r); err != nil {
			return err
		}
	}
	earlier := len(r.jobs.list)
	defer func() {
		cancelErr := r.jobs.cancelFrom(ctx, earlier)
		err = cmp.Or(err, cancelErr)
		if err == nil && e.hasTrigger() {
			r.logs.close(ctx, r.later.steps)
		}
	}()
	trigger := func(ctx context.Context) error {
		switch {
		case e.SQL != nil && e.SQL.Service != "":
			return e.SQL.runInDatabase(ctx, r)
		case e.SQL != nil:
			execute := func(s Statement) error { return r.sql.execute(ctx, s, flink.Output{}) }
			return e.SQL.eachStatement(ctx, r, execute)
		case e.Submit != nil:
			return r.lab.Submit(ctx, submission)
		}
		return nil
	}
	late := problem.Failure("no error with %s came within %s", quoted(e.Contains), e.Within)
	limited, cancel := context.WithTimeoutCause(ctx, e.Within, late)
	defer cancel()
	if e.Service != "" {
		err = e.expectLogged(limited, r, trigger)
	} else {
		err = e.expectThrown(limited, r, trigger)
	}
	if err != nil && limited.Err() != nil {
		return context.Cause(limited)
	}
	return err
}

func (e *Error) expectThrown(ctx context.Context, r *Attached, trigger func(context.Context) error) error {
	earlier := len(r.jobs.list)
	thrown := trigger(ctx)
	switch {
	case thrown != nil && (ctx.Err() != nil || problem.Of(thrown).Kind != problem.Failed):
		return thrown
	case thrown != nil:
		return e.match(r, thrown)
	case !e.hasTrigger():
		return e.expectJobFailure(ctx, r, r.jobs.list)
	case len(r.jobs.list) > earlier:
		return e.expectJobFailure(ctx, r, r.jobs.list[earlier:])
	}
	return problem.Failure("expected an error with %s, but it succeeded", quoted(e.Contains))
}

// match records an error if it is the expected one.
func (e *Error) match(r *Attached, thrown error) error {
	p := problem.Of(thrown)
	failure, ofJob := errors.AsType[*flink.Failure](thrown)
	message := p.Error()
	if ofJob {
		message = strings.Replace(message, failure.JobName, "", 1) // it is made of the statement
	}
	if e.SQL != nil {
		for _, statement := range e.SQL.Statements {
			message = strings.TrimPrefix(message, statement.At.String()+": ") // a file's name is no part of the error
		}
	}
	text, echoes := message+"\n"+p.Log+"\n"+p.Next, r.sql.echoes(e)
	found := func(sought string) bool { return echoes.shows(text, sought, true) }
	missing := slices.DeleteFunc(slices.Clone(e.Contains), found)
	if len(missing) > 0 {
		return fmt.Errorf("the error does not contain %s: %w", quoted(missing), thrown)
	}
	cause := cmp.Or(flink.RootCause(p.Log), p.Error())
	seen := &SeenError{Service: spec.SQLClient, Source: "statement", Message: cause, Log: p.Log}
	if ofJob {
		seen.Service, seen.Source = cmp.Or(failure.Host, spec.Jobmanager), "job"
	} else if e.Submit != nil {
		seen.Source = "submit"
	} else if e.SQL != nil {
		seen.Service = cmp.Or(e.SQL.Service, seen.Service)
	}
	r.step.Seen = seen
	return nil
}

// expectJobFailure gives up early once none of the jobs is left to fail in the expected way.
func (e *Error) expectJobFailure(ctx context.Context, r *Attached, jobs []*job) error {
	return wait.For(ctx, "a job to fail", e.Within, func(ctx context.Context) error {
		outcome := wait.Stop(problem.Failure("expected a job to fail with %s, but none is running", quoted(e.Contains)))
		pending := false
		for _, j := range jobs {
			state, found, err := r.cluster.Job(ctx, j.ID)
			if err != nil || !found || state.State == flink.Canceled {
				pending = pending || !j.ended
				continue
			}
			failures, _ := r.cluster.Failures(ctx, state)
			for _, failure := range failures {
				if failure.Time > j.used && e.match(r, failure.Problem()) == nil {
					j.matched = failures[0].Time
					r.jobs.expect(j, e)
					return nil
				}
			}
			accounted := func(failure *flink.Failure) bool { return failure.Time <= j.matched }
			if fatal := j.allowed.fatal(state, failures, accounted, r.faults.inForce()); fatal != nil {
				outcome = wait.Stop(e.match(r, fatal.Problem()))
			} else if !state.Ended() || state.State == flink.Failed && len(failures) == 0 {
				pending = true
			}
		}
		if pending {
			return fmt.Errorf("none has failed with %s", quoted(e.Contains))
		}
		return outcome
	})
}

// expectLogged looks for an error in a service's log while trigger runs. What
// becomes of trigger does not matter: it may fail, or never end.
func (e *Error) expectLogged(ctx context.Context, r *Attached, trigger func(context.Context) error) error {
	key := fmt.Sprint(e.Service, e.Contains)
	mark := cmp.Or(r.logs.byService[e.Service], logMark{since: r.logs.since})
	if e.hasTrigger() {
		mark = r.logs.mark(ctx, e.Service)
	} else if last := r.logs.found[key]; last.After(r.logs.since) {
		mark = logMark{since: last}
	}
	search := excerpt{sought: e.Contains, after: mark.line}
	if slices.Contains(r.lab.Spec.FlinkServices(), e.Service) {
		search.echoes = r.sql.echoes(e)
	}
	triggerCtx, stop := context.WithCancel(ctx)
	var done sync.WaitGroup
	var thrown error
	done.Go(func() {
		if err := trigger(triggerCtx); triggerCtx.Err() == nil {
			thrown = err
		}
	})
	seen, err := r.logs.search(ctx, e.Service, mark.since, search)
	stop()
	done.Wait()
	if err != nil {
		if thrown != nil {
			r.step.note("The step itself failed with: %v", thrown)
		}
		return err
	}
	r.step.Seen, r.logs.found[key] = seen, time.Now()
	r.watcher.logged = append(r.watcher.logged, e)
	for _, j := range r.jobs.list {
		if !e.hasTrigger() {
			r.jobs.expect(j, e)
		}
	}
	return nil
}
