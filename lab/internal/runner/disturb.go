package runner

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/spec"
)

const (
	// recoveryLimit is how long jobs may take to run again once a fault is undone.
	recoveryLimit = 3 * time.Minute
	// markLimit bounds noting how far the jobs have read. It outlasts Flink's default cache of metrics.
	markLimit = 30 * time.Second
)

// faults is what the steps so far have left broken.
type faults struct {
	// broken holds the services that are out of action, each with the action that did it.
	broken map[string]string
	// revoked and staleKey say that an ACL or a key was taken away, and not given back.
	revoked, staleKey bool
	// taskmanager is the one that spec.JobsTaskmanager stood for last.
	taskmanager string
}

func (f *faults) inForce() bool { return len(f.broken) > 0 || f.revoked || f.staleKey }

func (f *faults) isBroken(service string) bool { return f.broken[service] != "" }

func (f *faults) services() []string { return slices.Sorted(maps.Keys(f.broken)) }

// signs returns the root causes that the faults in force can give a job.
func (f *faults) signs(lab spec.Lab) (signs []*regexp.Regexp) {
	for service := range f.broken {
		signs = append(signs, signsOf(lab, service))
	}
	if f.revoked {
		signs = append(signs, aclSigns)
	}
	if f.staleKey {
		signs = append(signs, kerberosSigns)
	}
	return signs
}

// outOfReach reports whether a fault keeps lab itself from a service.
func (r *Attached) outOfReach(service string) bool {
	return r.faults.isBroken(service) || r.faults.isBroken(spec.Ports)
}

// disturbance is a step after which jobs may restart.
type disturbance struct {
	// services are those that it stops or starts.
	services []string
	// signs holds the root causes that it can give a job in other ways.
	signs *regexp.Regexp
	work  func() error
}

// disturb takes such a step. It excuses no failure that came before it, or that it cannot have caused.
// If it leaves nothing broken, it returns once the jobs run again.
func (r *Attached) disturb(ctx context.Context, d disturbance) error {
	if err := r.checkJobs(ctx, r.jobs); err != nil {
		return err
	}
	r.noteEnded(ctx, flink.Finished, flink.Failed)
	signs := []*regexp.Regexp{d.signs}
	for _, service := range d.services {
		signs = append(signs, signsOf(r.lab.Spec, service))
	}
	// A login or a permission that is lost stops a job, and is no test of what it does after a crash.
	if slices.Contains(signs, flinkSigns) || slices.Contains(signs, kafkaSigns) {
		if p, _, err := r.pipeline(ctx); err == nil && len(p.Jobs) > 0 {
			p.BeforeFault(ctx, markLimit)
		}
	}
	err := d.work()
	for _, j := range r.jobs {
		j.Recheck()
		j.excuses.open(signs...)
		if failures := r.failuresOf(ctx, j); len(failures) > 0 {
			j.excuses.undone = failures[0].Time
		}
	}
	if err != nil || r.faults.inForce() || r.errorAhead() {
		return err
	}
	return r.watching(ctx, func(ctx context.Context) error {
		p, _, err := r.pipeline(ctx)
		if err != nil {
			return err
		}
		p.Jobs = r.ownAndListed(p.Jobs)
		return p.AwaitRunning(ctx, recoveryLimit)
	})
}

// failuresOf returns a job's exceptions, or none if the jobmanager does not say.
func (r *Attached) failuresOf(ctx context.Context, j *job) []*flink.Failure {
	if j.ended || r.outOfReach(spec.Jobmanager) {
		return nil
	}
	failures, _ := r.cluster.Failures(ctx, flink.Job{ID: j.ID})
	return failures
}

// disturbs reports whether a step can make a job start again. Later holds the steps after it.
func disturbs(step spec.Step, later []spec.Step) bool {
	startsJob := func(s spec.Step) bool { return s.SQL != nil || s.Submit != nil }
	return step.Alters() || awaitsFailure(step) || step.Cancel != nil && slices.ContainsFunc(later, startsJob)
}

// awaitsFailure reports whether a step expects an error of what is already under way.
func awaitsFailure(step spec.Step) bool {
	return step.Error != nil && step.Error.SQL == nil && step.Error.Submit == nil
}

// errorAhead reports whether a later step expects an error that nothing between now and then would cause.
func (r *Attached) errorAhead() bool {
	for _, step := range r.ahead {
		if awaitsFailure(step) {
			return true
		}
		if step.Alters() {
			break
		}
	}
	return false
}
