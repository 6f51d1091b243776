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
	allowed allowedErrors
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
	// expected holds the errors that steps have seen since the job was last found at rest. It may throw them again.
	expected []*Error
	// expectedInFault says that a fault was in force then, so that the job must recover once that is undone.
	expectedInFault bool
}

// jobSet is the jobs that steps have started.
type jobSet struct {
	cluster *flink.Cluster
	faults  *faults
	later   *laterSteps
	list    []*job
	// shared says that the lab has jobs of others, which no step may touch.
	shared bool
	// foreign holds the jobs that no step started, by id, and produced the topics that steps have written to.
	foreign  map[string]*pipeline.Job
	produced map[string]bool
}

// adopt takes charge of a job. Its plan is nil unless a statement started it.
func (s *jobSet) adopt(ctx context.Context, id string, plan *flink.Plan) {
	j := &job{Job: &pipeline.Job{ID: id, Plan: plan}}
	j.allowed.add(s.faults.causes()...)
	states, _ := s.cluster.Jobs(ctx) // the next wait meets the same error
	if state, found := find(states, id); found {
		j.Started(state)
	}
	// Starting a job after the jobmanager has lost the earlier ones replaces those.
	for _, earlier := range s.list {
		if _, listed := find(states, earlier.ID); earlier.lostTo != "" && !listed {
			earlier.ended = true
		}
	}
	s.list = append(s.list, j)
}

func find(states []flink.Job, id string) (flink.Job, bool) {
	if i := slices.IndexFunc(states, func(state flink.Job) bool { return state.ID == id }); i >= 0 {
		return states[i], true
	}
	return flink.Job{}, false
}

// check fails if a job has thrown an exception that nothing accounts for, or if the jobmanager does not say.
func (s *jobSet) check(ctx context.Context, jobs []*job) error {
	if len(jobs) == 0 || s.faults.outOfReach(spec.Jobmanager) {
		return nil
	}
	states, err := s.cluster.Jobs(ctx)
	if err != nil {
		return err
	}
	for _, j := range jobs {
		state, found := find(states, j.ID)
		if !found || j.ended || state.Modified == j.examined {
			continue
		}
		failures, err := s.cluster.Failures(ctx, state)
		if err != nil {
			return err
		}
		accounted := func(failure *flink.Failure) bool { return s.accounted(j, failure) }
		if fatal := j.allowed.fatal(state, failures, accounted, s.faults.inForce()); fatal != nil {
			return fatal.Problem()
		}
		// The jobmanager caches exceptions, so only a state that has lasted is taken as examined.
		lasted := time.Since(time.UnixMilli(state.Modified)) > longestCache
		if len(failures) == 0 && state.State == flink.Running && lasted {
			j.examined = state.Modified
		}
	}
	return nil
}

// accounted reports whether an error step has seen a job's failure, or will.
func (s *jobSet) accounted(j *job, failure *flink.Failure) bool {
	if failure == nil {
		return false
	}
	again := slices.ContainsFunc(j.expected, func(e *Error) bool { return e.isIn(failure.Trace) })
	return again || failure.Time <= j.matched || s.later.expectedError(failure.Trace) != nil
}

// expect lets a job throw an error again that a step has seen.
func (s *jobSet) expect(j *job, step *Error) {
	j.expected, j.expectedInFault = append(j.expected, step), s.faults.inForce()
}

// longestCache is above the time for which a jobmanager with Flink's defaults caches a job's exceptions.
const longestCache = 4 * time.Second

// noteEnded marks the jobs that are in one of the states as ended.
func (s *jobSet) noteEnded(ctx context.Context, ends ...string) {
	if len(s.list) == 0 || s.faults.outOfReach(spec.Jobmanager) {
		return
	}
	states, _ := s.cluster.Jobs(ctx) // the next wait meets the same error
	for _, j := range s.list {
		if state, found := find(states, j.ID); found && slices.Contains(ends, state.State) {
			j.ended = true
		}
	}
}

// live returns the jobs that have not ended: in a shared lab, only those that steps started.
func (s *jobSet) live(ctx context.Context) ([]flink.Job, error) {
	all, err := s.cluster.Jobs(ctx)
	leaveOut := func(state flink.Job) bool { return state.Ended() || s.shared && s.own(state.ID) == nil }
	return slices.DeleteFunc(all, leaveOut), err
}

func (s *jobSet) own(id string) *job {
	if i := slices.IndexFunc(s.list, func(j *job) bool { return j.ID == id }); i >= 0 {
		return s.list[i]
	}
	return nil
}

// lastException returns the newest exception of any job, as a hint at why records are missing.
func (s *jobSet) lastException(ctx context.Context) (last *flink.Failure) {
	if s.faults.outOfReach(spec.Jobmanager) {
		return nil
	}
	for _, j := range s.list {
		state, found, _ := s.cluster.Job(ctx, j.ID)
		if !found || state.Working() || state.State == flink.Finished || state.State == flink.Canceled {
			continue
		}
		if failure := s.cluster.LastFailure(ctx, state); failure != nil && (last == nil || failure.Time > last.Time) {
			last = failure
		}
	}
	return last
}

// failuresOf returns a job's exceptions, or none if the jobmanager does not say.
func (s *jobSet) failuresOf(ctx context.Context, j *job) []*flink.Failure {
	if j.ended || s.faults.outOfReach(spec.Jobmanager) {
		return nil
	}
	failures, _ := s.cluster.Failures(ctx, flink.Job{ID: j.ID})
	return failures
}

// afterRest makes sure that no job failed on its last records.
// A job that has recovered may no longer throw the errors of earlier faults.
func (s *jobSet) afterRest(ctx context.Context) error {
	if err := s.check(ctx, s.list); err != nil {
		return err
	}
	for _, j := range s.list {
		j.ended = j.ended || j.Finished()
		if len(j.allowed.causes)+len(j.expected) > 0 && !s.faults.inForce() && j.Checkpointed() {
			j.allowed.reset(s.failuresOf(ctx, j))
			j.expected = nil
		}
	}
	return nil
}
