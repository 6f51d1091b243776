package runner

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
)

// waitable returns the jobs that a step with this verb can wait for, and why each of the others is blocked.
func (s *jobSet) waitable(ctx context.Context, verb string) (jobs []*pipeline.Job, blocked []string, err error) {
	if service := s.faults.blockingService(); service != "" {
		return nil, []string{"a fault is in force on " + service}, nil
	}
	states, err := s.cluster.Jobs(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, j := range s.list {
		state, listed := find(states, j.ID)
		// A change that restarts the jobmanager ends its jobs on purpose. Only an expect misses them.
		endedByChange := !listed && j.lostTo == "change" && verb != "expect"
		if j.ended || endedByChange {
			continue
		}
		if state.State == flink.Failed && s.accounted(j, s.cluster.LastFailure(ctx, state)) {
			continue
		}
		if host := s.blockingTaskmanager(ctx, state); host != "" {
			blocked = append(blocked, fmt.Sprintf("a fault on %s blocks job %s", host, j.Name()))
			continue
		}
		j.Optional = len(j.expected) > 0 && !j.expectedInFault || s.later.errorAhead() || s.faults.mayBeBlocked()
		jobs = append(jobs, j.Job)
	}
	for _, state := range states {
		if s.own(state.ID) == nil && !state.Ended() && s.blockingTaskmanager(ctx, state) == "" {
			jobs = append(jobs, s.foreignJob(state.ID))
		}
	}
	return jobs, blocked, nil
}

// foreignJob returns a job that no step started. It may still write to a topic that a step checks.
func (s *jobSet) foreignJob(id string) *pipeline.Job {
	if s.foreign[id] == nil {
		s.foreign[id] = &pipeline.Job{ID: id, External: true, Optional: true}
	}
	if s.shared {
		s.foreign[id].Only = slices.AppendSeq([]string{}, maps.Keys(s.produced))
	}
	return s.foreign[id]
}

// ownAndListed leaves out the jobs of others, and those that a jobmanager may have lost.
func (s *jobSet) ownAndListed(jobs []*pipeline.Job) []*pipeline.Job {
	return slices.DeleteFunc(jobs, func(j *pipeline.Job) bool { return j.External || s.own(j.ID).lostTo != "" })
}

// blockingTaskmanager returns the taskmanager whose fault keeps a job from running, if there is one.
// A job whose taskmanager was killed is not blocked if the others have room for every job.
func (s *jobSet) blockingTaskmanager(ctx context.Context, state flink.Job) string {
	taskmanagers := s.faults.lab.Taskmanagers()
	down := slices.DeleteFunc(slices.Clone(taskmanagers), func(host string) bool { return !s.faults.isBroken(host) })
	if len(down) == 0 || state.ID == "" || state.Ended() {
		return ""
	}
	subtasks, _ := s.cluster.Subtasks(ctx, state.ID) // the wait meets the same error
	stuck := !state.Working()
	for _, subtask := range subtasks {
		host := flink.HostOf(subtask.Taskmanager)
		if action := s.faults.broken[host]; action == pause || action == cut {
			return host
		}
		stuck = stuck || s.faults.isBroken(host)
	}
	if stuck && s.slotsNeeded(ctx) > (len(taskmanagers)-len(down))*s.faults.lab.Flink.Slots {
		return down[0]
	}
	return ""
}

// slotsNeeded adds up the parallelism of the jobs that have not ended.
func (s *jobSet) slotsNeeded(ctx context.Context) (slots int) {
	live, _ := s.live(ctx)
	for _, state := range live {
		parallelism := 1
		subtasks, _ := s.cluster.Subtasks(ctx, state.ID)
		for _, subtask := range subtasks {
			parallelism = max(parallelism, subtask.Index+1)
		}
		slots += parallelism
	}
	return slots
}

// hostsOfJobs returns the taskmanager of each task that runs, from the sources of the job that started last.
func (s *jobSet) hostsOfJobs(ctx context.Context) (hosts []string, err error) {
	if s.faults.outOfReach(spec.Jobmanager) {
		return nil, problem.Failure("the jobmanager is out of reach, so it is not known where the job runs")
	}
	live, err := s.live(ctx)
	for _, state := range newestFirst(live) {
		subtasks, err := s.cluster.PlacedSubtasks(ctx, state)
		if err != nil {
			return nil, err
		}
		for _, subtask := range subtasks {
			if host := flink.HostOf(subtask.Taskmanager); subtask.Status == flink.Running && !s.faults.isBroken(host) {
				hosts = append(hosts, host)
			}
		}
	}
	return hosts, err
}
