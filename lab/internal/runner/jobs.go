package runner

import (
	"context"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
)

const (
	jobInterval = 200 * time.Millisecond
	// serviceInterval is longer, because listing containers is dear for the engine.
	serviceInterval = time.Second
	// recoveryAttempts is how often a job may throw, once every fault has been
	// mended, before it counts as unable to recover.
	recoveryAttempts = 5
)

// job is one that a step has started.
type job struct {
	id string
	// examined is the job's Modified when it was last found free of exceptions.
	examined int64
	// excused says that a fault has struck since the job started, and mended when the last one ended.
	excused bool
	mended  time.Time
	// expected says that an error step has seen the job fail.
	expected bool
}

func (r *Attached) adopt(ids ...string) {
	for _, id := range ids {
		r.jobs = append(r.jobs, &job{id: id, excused: len(r.broken) > 0})
	}
}

// excuseJobs lets the jobs restart, as they may after a fault.
func (r *Attached) excuseJobs() {
	for _, j := range r.jobs {
		j.excused, j.mended = true, time.Now()
	}
}

// watching calls work off, with the reason, as soon as a job fails or a service dies.
func (r *Attached) watching(ctx context.Context, work func(context.Context) error) error {
	watched, stop := context.WithCancelCause(ctx)
	jobs := slices.Clone(r.jobs) // work may add some
	var watchers errgroup.Group
	watchers.Go(func() error {
		return every(watched, jobInterval, stop, func() error { return r.checkJobs(watched, jobs) })
	})
	watchers.Go(func() error {
		return every(watched, serviceInterval, stop, func() error { return r.checkServices(watched) })
	})
	err := work(watched)
	stop(nil)
	found := watchers.Wait()
	switch {
	case found != nil:
		return found
	case err != nil && ctx.Err() == nil:
		// A service that has just died explains more than the refused connection does.
		if dead := r.checkServices(ctx); dead != nil {
			return dead
		}
	}
	return err
}

// every calls check until ctx ends, or ends ctx with check's error.
func every(ctx context.Context, interval time.Duration, stop context.CancelCauseFunc, check func() error) error {
	for ticks := time.Tick(interval); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
			if err := check(); err != nil && ctx.Err() == nil {
				stop(err)
				return err
			}
		}
	}
}

func (r *Attached) checkHealth(ctx context.Context) error {
	if err := r.checkServices(ctx); err != nil {
		return err
	}
	return r.checkJobs(ctx, r.jobs)
}

func (r *Attached) checkServices(ctx context.Context) error {
	err := r.lab.Alive(ctx, slices.Collect(maps.Keys(r.broken))...)
	if err != nil && r.foreseen(problem.Of(err).Log) != nil {
		return nil
	}
	return err
}

// checkJobs leaves a silent jobmanager to checkServices.
func (r *Attached) checkJobs(ctx context.Context, jobs []*job) error {
	if len(jobs) == 0 || r.outOfReach(spec.Jobmanager) {
		return nil
	}
	states, _ := r.cluster.Jobs(ctx)
	for _, j := range jobs {
		i := slices.IndexFunc(states, func(state flink.Job) bool { return state.ID == j.id })
		if i < 0 || j.expected || states[i].Modified == j.examined {
			continue
		}
		failures, err := r.cluster.Failures(ctx, states[i])
		if fatal := j.fatal(states[i], failures, len(r.broken) > 0); fatal != nil && r.foreseen(fatal.Trace) == nil {
			return fatal.Problem()
		}
		// The jobmanager caches exceptions, so only a state that has lasted is taken as examined.
		if err == nil && len(failures) == 0 && states[i].State == flink.Running && time.Since(time.UnixMilli(states[i].Modified)) > time.Second {
			j.examined = states[i].Modified
		}
	}
	return nil
}

// fatal returns the exception, if any, that fails the scenario. Failures are newest first.
func (j *job) fatal(state flink.Job, failures []*flink.Failure, faultInForce bool) *flink.Failure {
	switch {
	case len(failures) == 0 || state.State == flink.Canceled:
		return nil
	case state.State == flink.Failed || !j.excused:
		return failures[0]
	case !faultInForce && len(failures) > recoveryAttempts && failures[recoveryAttempts].Time > j.mended.UnixMilli():
		return failures[0]
	}
	return nil
}

// outOfReach reports whether a fault keeps lab itself from a service.
func (r *Attached) outOfReach(service string) bool { return r.broken[service] || r.broken[spec.Ports] }

// liveJobs returns the jobs that have not ended: in a shared lab, only those that steps started.
func (r *Attached) liveJobs(ctx context.Context) ([]flink.Job, error) {
	all, err := r.cluster.Jobs(ctx)
	return slices.DeleteFunc(all, func(state flink.Job) bool { return state.Ended() || r.shared && r.own(state.ID) == nil }), err
}

func (r *Attached) own(id string) *job {
	if i := slices.IndexFunc(r.jobs, func(j *job) bool { return j.id == id }); i >= 0 {
		return r.jobs[i]
	}
	return nil
}

// lastException returns the newest exception of any job, as a clue to why records are missing.
func (r *Attached) lastException(ctx context.Context) (last *flink.Failure) {
	if r.outOfReach(spec.Jobmanager) {
		return nil
	}
	for _, j := range r.jobs {
		state, found, _ := r.cluster.Job(ctx, j.id)
		if !found || state.Working() || state.State == flink.Finished || state.State == flink.Canceled {
			continue
		}
		if failures, _ := r.cluster.Failures(ctx, state); len(failures) > 0 && (last == nil || failures[0].Time > last.Time) {
			last = failures[0]
		}
	}
	return last
}
