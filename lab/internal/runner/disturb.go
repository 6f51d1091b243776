package runner

import (
	"context"
	"regexp"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
)

const (
	// recoveryLimit is how long jobs may take to run again once a fault is undone.
	recoveryLimit = 3 * time.Minute
	// markLimit bounds noting how far the jobs have read. It outlasts Flink's default cache of metrics.
	markLimit = 30 * time.Second
)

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
	if err := r.jobs.check(ctx, r.jobs.list); err != nil {
		return err
	}
	r.jobs.noteEnded(ctx, flink.Finished, flink.Failed)
	signs := []*regexp.Regexp{d.signs}
	for _, service := range d.services {
		signs = append(signs, signsOf(r.lab.Model.Services.Find(service)))
	}
	// A login or a permission that is lost stops a job, and is no test of what it does after a crash.
	crash := func(sign *regexp.Regexp) bool { return sign != nil && sign != kerberosSigns && sign != aclSigns }
	if slices.ContainsFunc(signs, crash) {
		if p, _, err := r.pipeline(ctx); err == nil && len(p.Jobs) > 0 {
			p.BeforeFault(ctx, markLimit)
		}
	}
	err := d.work()
	for _, j := range r.jobs.list {
		j.Recheck()
		j.excuses.open(signs...)
		if failures := r.jobs.failuresOf(ctx, j); len(failures) > 0 {
			j.excuses.undone = failures[0].Time
		}
	}
	if err != nil || r.faults.inForce() || r.outlook.errorAhead() {
		return err
	}
	return r.watching(ctx, func(ctx context.Context) error {
		p, _, err := r.pipeline(ctx)
		if err != nil {
			return err
		}
		p.Jobs = r.jobs.ownAndListed(p.Jobs)
		return p.AwaitRunning(ctx, recoveryLimit)
	})
}
