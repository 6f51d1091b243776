package runner

import (
	"context"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/spec"
)

// recoveryAttempts is how often a job may throw, once every fault has been
// mended, before it counts as unable to recover.
const recoveryAttempts = 5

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

func (r *Attached) adopt(id string) {
	r.jobs = append(r.jobs, &job{id: id, excused: len(r.broken) > 0})
}

// disturbing does work after which the jobs may restart. It excuses no failure that came before.
func (r *Attached) disturbing(ctx context.Context, work func() error) error {
	if err := r.checkJobs(ctx, r.jobs); err != nil {
		return err
	}
	err := work()
	for _, j := range r.jobs {
		j.excused, j.mended = true, time.Now()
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
		if failure := r.cluster.LastFailure(ctx, state); failure != nil && (last == nil || failure.Time > last.Time) {
			last = failure
		}
	}
	return last
}
