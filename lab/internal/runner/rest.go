package runner

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/spec"
)

// briefStart is how long a source may take to start if a later step expects that it never will.
const briefStart = 10 * time.Second

// pipeline returns the jobs that a wait can follow, and why each of the others cannot be.
func (r *Attached) pipeline(ctx context.Context) (p *pipeline.Pipeline, blocked []string, err error) {
	p = &pipeline.Pipeline{
		Cluster: r.cluster, Brokers: r.lab.Spec.Kafka.Brokers, Down: r.faults.isBroken, FaultInForce: r.faults.inForce(),
	}
	if p.Kafka, err = r.kafka(); err != nil {
		return nil, nil, err
	}
	if service := r.blockingService(); service != "" {
		return p, []string{"a fault is in force on " + service}, nil
	}
	states, err := r.cluster.Jobs(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, j := range r.jobs {
		state, listed := find(states, j.ID)
		// A change that restarts the jobmanager ends its jobs on purpose. Only an expect misses them.
		endedByChange := !listed && j.lostTo == "change" && r.step.Verb != "expect"
		if j.ended || endedByChange || state.State == flink.Failed && r.accounted(j, r.cluster.LastFailure(ctx, state)) {
			continue
		}
		if host := r.blockingTaskmanager(ctx, state); host != "" {
			blocked = append(blocked, fmt.Sprintf("a fault on %s blocks job %s", host, j.Name()))
			continue
		}
		j.Optional = j.matched != 0 || len(r.met) > 0 && !state.Working() || r.errorAhead() || r.mayBeBlocked()
		p.Jobs = append(p.Jobs, j.Job)
	}
	for _, state := range states {
		if r.own(state.ID) == nil && !state.Ended() && r.blockingTaskmanager(ctx, state) == "" {
			p.Jobs = append(p.Jobs, r.foreignJob(state.ID))
		}
	}
	return p, blocked, nil
}

// foreignJob returns a job that no step started. It may still write to a topic that a step checks.
func (r *Attached) foreignJob(id string) *pipeline.Job {
	if r.foreign[id] == nil {
		r.foreign[id] = &pipeline.Job{ID: id, Foreign: true, Optional: true}
	}
	if r.shared {
		r.foreign[id].Only = slices.AppendSeq([]string{}, maps.Keys(r.produced))
	}
	return r.foreign[id]
}

// ownAndListed leaves out the jobs of others, and those that a jobmanager may have lost.
func (r *Attached) ownAndListed(jobs []*pipeline.Job) []*pipeline.Job {
	return slices.DeleteFunc(jobs, func(j *pipeline.Job) bool { return j.Foreign || r.own(j.ID).lostTo != "" })
}

// blockingService returns a service whose fault stops every job, or keeps lab from seeing them.
func (r *Attached) blockingService() string {
	if r.outOfReach(spec.Jobmanager) {
		return spec.Jobmanager
	}
	brokers := r.lab.Spec.Brokers()
	down := slices.DeleteFunc(slices.Clone(brokers), func(broker string) bool { return !r.faults.isBroken(broker) })
	if 2*len(down) >= len(brokers) {
		return down[0]
	}
	return ""
}

// mayBeBlocked reports whether a fault is in force that stops some jobs and not others.
func (r *Attached) mayBeBlocked() bool {
	return r.faults.revoked || r.faults.staleKey || slices.ContainsFunc(r.faults.services(), func(service string) bool {
		return service != spec.SQLClient && !slices.Contains(r.lab.Spec.Taskmanagers(), service)
	})
}

// blockingTaskmanager returns the taskmanager whose fault keeps a job from running, if there is one.
// A job whose taskmanager was killed is not blocked if the others have room for every job.
func (r *Attached) blockingTaskmanager(ctx context.Context, state flink.Job) string {
	taskmanagers := r.lab.Spec.Taskmanagers()
	down := slices.DeleteFunc(slices.Clone(taskmanagers), func(host string) bool { return !r.faults.isBroken(host) })
	if len(down) == 0 || state.ID == "" || state.Ended() {
		return ""
	}
	subtasks, _ := r.cluster.Subtasks(ctx, state.ID) // the wait meets the same error
	stuck := !state.Working()
	for _, subtask := range subtasks {
		host := flink.HostOf(subtask.Taskmanager)
		if action := r.faults.broken[host]; action == pause || action == cut {
			return host
		}
		stuck = stuck || r.faults.isBroken(host)
	}
	if stuck && r.slotsNeeded(ctx) > (len(taskmanagers)-len(down))*r.lab.Spec.Flink.Slots {
		return down[0]
	}
	return ""
}

// slotsNeeded adds up the parallelism of the jobs that have not ended.
func (r *Attached) slotsNeeded(ctx context.Context) (slots int) {
	live, _ := r.liveJobs(ctx)
	for _, state := range live {
		parallelism := 1
		subtasks, _ := r.cluster.Subtasks(ctx, state.ID)
		for _, subtask := range subtasks {
			parallelism = max(parallelism, subtask.Index+1)
		}
		slots += parallelism
	}
	return slots
}

// rest waits until the jobs have finished with their input.
func (r *Attached) rest(ctx context.Context, goal pipeline.Goal) (pipeline.Outcome, error) {
	p, doubts, err := r.pipeline(ctx)
	if err != nil {
		return pipeline.Outcome{}, err
	}
	if query := goal.Query; query != nil && r.blockingService() == "" {
		p.Jobs = append(slices.DeleteFunc(p.Jobs, func(j *pipeline.Job) bool { return j.ID == query.ID }), query)
	}
	for i, step := range r.ahead {
		// A checkpoint before a crash would leave nothing to replay, and a pipeline that duplicates would pass.
		if goal.NoCheckpoint == "" && disturbs(step, r.ahead[i+1:]) {
			goal.NoCheckpoint = fmt.Sprintf("a checkpoint would change what the later %s step proves", step.Verb())
		}
	}
	outcome, err := p.Rest(ctx, goal)
	if r.executed {
		doubts = append(doubts, "an exec step may have left a program running")
	}
	outcome.Doubts = append(doubts, outcome.Doubts...)
	return outcome, err
}

// Rest waits until the lab's jobs have finished with their input, as far as that can be known without a
// checkpoint. It is for a check that then reads the topic itself.
func (r *Attached) Rest(ctx context.Context, topic string, within time.Duration) error {
	r.step = &StepResult{}
	_, err := r.rest(ctx, pipeline.Goal{Topics: []string{topic}, Within: within, Settle: spec.DefaultSettle})
	return r.lab.MaskError(err)
}

// awaitStart waits for new jobs to fix where they start, before a step writes what they must read.
func (r *Attached) awaitStart(ctx context.Context) error {
	if !slices.ContainsFunc(r.jobs, func(j *job) bool { return !j.awaited }) {
		return nil
	}
	p, _, err := r.pipeline(ctx)
	if err != nil {
		return err
	}
	p.Jobs = slices.DeleteFunc(r.ownAndListed(p.Jobs), func(j *pipeline.Job) bool { return r.own(j.ID).awaited })
	within := spec.DefaultWithin
	for _, j := range p.Jobs {
		if r.own(j.ID).awaited = true; j.Optional {
			within = briefStart
		}
	}
	return p.AwaitStart(ctx, within)
}

// afterRest makes sure that no job failed on its last records, and ends the excuses of those that have recovered.
func (r *Attached) afterRest(ctx context.Context) error {
	if err := r.checkJobs(ctx, r.jobs); err != nil {
		return err
	}
	for _, j := range r.jobs {
		if j.ended = j.ended || j.Finished(); len(j.excuses.signs) > 0 && !r.faults.inForce() && j.Checkpointed() {
			j.excuses.close(r.failuresOf(ctx, j))
		}
	}
	return nil
}
