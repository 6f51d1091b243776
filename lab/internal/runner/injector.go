package runner

import (
	"context"
	"regexp"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
)

const (
	// recoveryLimit is how long jobs may take to run again once a fault is undone.
	recoveryLimit = 3 * time.Minute
	// markLimit is the timeout for recording how far the jobs have read.
	// It is longer than the time for which Flink caches metrics by default.
	markLimit = 30 * time.Second
)

// injector breaks, repairs and restarts services, and records what that means for the jobs.
type injector struct {
	lab     *stack.Lab
	jobs    *jobSet
	faults  *faults
	sql     *sqlSession
	waits   *waiter
	watcher *watcher
	later   *laterSteps
	step    *currentStep
}

// disruption is a step after which jobs may restart.
type disruption struct {
	// services are those that it stops or starts.
	services []string
	// causes holds the root causes that it can give a job in other ways.
	causes *regexp.Regexp
	work   func() error
}

type serviceAction func(ctx context.Context, service string) error

// disrupt does the work of such a step, and lets the jobs throw the exceptions that it can cause.
// Any other exception, or one from before the step, still fails the scenario.
// If it leaves nothing broken, it returns once the jobs run again.
func (in *injector) disrupt(ctx context.Context, d disruption) error {
	if err := in.jobs.check(ctx, in.jobs.list); err != nil {
		return err
	}
	in.jobs.noteEnded(ctx, flink.Finished, flink.Failed)
	causes := []*regexp.Regexp{d.causes}
	for _, service := range d.services {
		causes = append(causes, causesOf(in.lab.Model.Services.Find(service)))
	}
	// A login or a permission that is lost stops a job, and is no test of what it does after a crash.
	crash := func(cause *regexp.Regexp) bool { return cause != nil && cause != kerberosCauses && cause != aclCauses }
	if slices.ContainsFunc(causes, crash) {
		if p, _, err := in.waits.pipeline(ctx); err == nil && len(p.Jobs) > 0 {
			p.BeforeFault(ctx, markLimit)
		}
	}
	err := d.work()
	for _, j := range in.jobs.list {
		j.Recheck()
		j.allowed.add(causes...)
		if failures := in.jobs.failuresOf(ctx, j); len(failures) > 0 {
			j.allowed.beforeFault = failures[0].Time
		}
	}
	if err != nil || in.faults.inForce() || in.later.errorAhead() {
		return err
	}
	return in.watcher.during(ctx, func(ctx context.Context) error {
		p, _, err := in.waits.pipeline(ctx)
		if err != nil {
			return err
		}
		p.Jobs = in.jobs.ownAndListed(p.Jobs)
		return p.AwaitRunning(ctx, recoveryLimit)
	})
}

// resolveTarget returns the service that a fault's target stands for, and notes if the fault will hit nothing.
func (in *injector) resolveTarget(ctx context.Context, target string, undoing bool) (string, error) {
	if undoing {
		if target == JobsTaskmanager && in.faults.taskmanager == "" {
			return "", problem.Failure("no earlier fault has hit the job's taskmanager").
				Try("Name it, as in taskmanager1.")
		} else if target == JobsTaskmanager {
			target = in.faults.taskmanager
		}
		if !in.faults.isBroken(target) {
			in.step.note("No fault was in force on %s.", target)
		}
		return target, nil
	}
	if target != JobsTaskmanager && !slices.Contains(in.lab.Spec.Taskmanagers(), target) {
		return target, nil
	}
	hosts, err := in.jobs.hostsOfJobs(ctx)
	switch {
	case target != JobsTaskmanager:
		if err == nil && !slices.Contains(hosts, target) {
			const note = "This fault hit no job: %s ran no task. `taskmanager` names the one that runs the job."
			in.step.note(note, target)
		}
		return target, nil
	case err != nil:
		return "", err
	case len(hosts) == 0:
		return "", in.jobs.noJob(ctx)
	}
	in.faults.taskmanager = hosts[0]
	in.step.note("The job runs on %s.", hosts[0])
	return hosts[0], nil
}

// undo waits for the lab to be ready, unless another fault is still in force.
func (in *injector) undo(ctx context.Context, service string, act serviceAction) error {
	delete(in.faults.broken, service)
	if err := act(ctx, service); err != nil || len(in.faults.broken) > 0 {
		return err
	}
	return in.ignoreIfExpected(in.lab.Ready(ctx))
}

func (in *injector) restart(ctx context.Context, services ...string) error {
	for _, service := range services {
		in.noteStop(ctx, service)
		delete(in.faults.broken, service)
	}
	if len(in.faults.broken) == 0 {
		return in.ignoreIfExpected(in.lab.Restart(ctx, services...))
	}
	// Restart would wait for the whole lab, which cannot be ready.
	for _, service := range services {
		if err := in.lab.Faults.Kill(ctx, service); err != nil {
			return err
		}
		if err := in.lab.Faults.Start(ctx, service); err != nil {
			return err
		}
	}
	return nil
}

// ignoreIfExpected lets a service fail to start if a later step looks for just that in its log.
func (in *injector) ignoreIfExpected(err error) error {
	if err == nil {
		return nil
	}
	expected := in.later.expectedError(problem.Of(err).Log)
	if expected == nil || !slices.Contains(in.lab.Services(), expected.Service) {
		return err
	}
	in.faults.broken[expected.Service] = crash
	return nil
}

// noteStop notes what a service loses when it stops. High availability may bring a jobmanager's jobs back.
func (in *injector) noteStop(ctx context.Context, service string) {
	switch service {
	case spec.SQLClient:
		in.sql.close(ctx)
	case spec.Jobmanager:
		for _, j := range in.jobs.list {
			j.lostTo = in.step.Verb
		}
	}
}
