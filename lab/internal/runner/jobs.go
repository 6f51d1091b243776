package runner

import (
	"context"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/spec"
)

// job is one that a step has started.
type job struct {
	*pipeline.Job
	excuses excuses
	// examined is the job's Modified when it was last found free of exceptions.
	examined int64
	// awaited says that a step has waited for the job's sources to start.
	awaited bool
	// ended says that the job has finished, or that a step has ended it on purpose.
	ended bool
	// lostTo is the verb of the step that stopped the job's jobmanager, if one did.
	lostTo string
	// matched is the time of the newest exception that an error step has seen. Once another
	// kind of step has followed, it is also used, and no error step sees that exception again.
	matched, used int64
}

// adopt takes charge of a job. Its plan is nil unless a statement started it.
func (r *Attached) adopt(ctx context.Context, id string, plan *flink.Plan) {
	j := &job{Job: &pipeline.Job{ID: id, Plan: plan}}
	j.excuses.open(r.faults.signs(r.lab.Spec)...)
	states, _ := r.cluster.Jobs(ctx) // the next wait meets the same error
	if state, found := find(states, id); found {
		j.Started(state)
	}
	// Starting a job after the jobmanager has lost the earlier ones replaces those.
	for _, earlier := range r.jobs {
		if _, listed := find(states, earlier.ID); earlier.lostTo != "" && !listed {
			earlier.ended = true
		}
	}
	r.jobs = append(r.jobs, j)
}

func find(states []flink.Job, id string) (flink.Job, bool) {
	if i := slices.IndexFunc(states, func(state flink.Job) bool { return state.ID == id }); i >= 0 {
		return states[i], true
	}
	return flink.Job{}, false
}

// checkJobs fails if a job has thrown an exception that nothing accounts for, or if the jobmanager does not say.
func (r *Attached) checkJobs(ctx context.Context, jobs []*job) error {
	if len(jobs) == 0 || r.outOfReach(spec.Jobmanager) {
		return nil
	}
	states, err := r.cluster.Jobs(ctx)
	if err != nil {
		return err
	}
	for _, j := range jobs {
		state, found := find(states, j.ID)
		if !found || j.ended || state.Modified == j.examined {
			continue
		}
		failures, err := r.cluster.Failures(ctx, state)
		if err != nil {
			return err
		}
		accounted := func(failure *flink.Failure) bool { return r.accounted(j, failure) }
		if fatal := j.excuses.fatal(state, failures, accounted, r.faults.inForce()); fatal != nil {
			return fatal.Problem()
		}
		// The jobmanager caches exceptions, so only a state that has lasted is taken as examined.
		if len(failures) == 0 && state.State == flink.Running && time.Since(time.UnixMilli(state.Modified)) > longestCache {
			j.examined = state.Modified
		}
	}
	return nil
}

// longestCache is above the time for which a jobmanager with Flink's defaults caches a job's exceptions.
const longestCache = 4 * time.Second

// noteEnded marks the jobs that are in one of the states as ended.
func (r *Attached) noteEnded(ctx context.Context, ends ...string) {
	if len(r.jobs) == 0 || r.outOfReach(spec.Jobmanager) {
		return
	}
	states, _ := r.cluster.Jobs(ctx) // the next wait meets the same error
	for _, j := range r.jobs {
		if state, found := find(states, j.ID); found && slices.Contains(ends, state.State) {
			j.ended = true
		}
	}
}

// liveJobs returns the jobs that have not ended: in a shared lab, only those that steps started.
func (r *Attached) liveJobs(ctx context.Context) ([]flink.Job, error) {
	all, err := r.cluster.Jobs(ctx)
	return slices.DeleteFunc(all, func(state flink.Job) bool { return state.Ended() || r.shared && r.own(state.ID) == nil }), err
}

func (r *Attached) own(id string) *job {
	if i := slices.IndexFunc(r.jobs, func(j *job) bool { return j.ID == id }); i >= 0 {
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
		state, found, _ := r.cluster.Job(ctx, j.ID)
		if !found || state.Working() || state.State == flink.Finished || state.State == flink.Canceled {
			continue
		}
		if failure := r.cluster.LastFailure(ctx, state); failure != nil && (last == nil || failure.Time > last.Time) {
			last = failure
		}
	}
	return last
}
