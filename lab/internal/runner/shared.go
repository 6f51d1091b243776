package runner

import (
	"context"
	"errors"
	"slices"
	"strings"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/wait"
	"flinklab/lab/internal/workdir"
)

// sharedLab is a lab that is up, with jobs and records that are somebody's work.
type sharedLab struct {
	lab *stack.Lab
	// made holds the scenario's topics that the lab did not have.
	made  []string
	files *dataFiles
	// earlier holds the lab's jobs as the run found them.
	earlier []flink.Job
	unlock  func()
}

// checkShared refuses a scenario with steps that would break or change a lab that is up.
func checkShared(scenario *Scenario) error {
	// Rows of an earlier run could make this one pass, and lab cannot tell them from the user's own.
	if len(scenario.Lab.Services) > 0 {
		return problem.Input("%s has services, whose data it would share with the lab", scenario.Path).
			Try("Run the scenario without --name, in a lab of its own.")
	}
	for _, step := range scenario.Steps {
		if step.Alters() {
			return problem.Input("%s: a %s step may break or change the lab", step.At, step.Verb()).
				Try("Run the scenario without --name, in a lab of its own.")
		}
	}
	return nil
}

func (s *sharedLab) title() string { return "Use the lab " + s.lab.Name }

func (s *sharedLab) enter(ctx context.Context, scenario *Scenario) (*stack.Lab, error) {
	if err := checkShared(scenario); err != nil {
		return nil, err
	}
	// Only one run at a time: two at once would both find a topic missing, and then read each other's records.
	unlock, err := workdir.Dir(s.lab.Dir).LockRuns(progress.With(ctx, func(event progress.Event) {
		if event.Kind == progress.Began { // a step hides its phases, and this wait needs its reason shown
			progress.Notice(ctx, "Waiting for another run on the lab %s.", s.lab.Name)
		}
	}))
	if err != nil {
		return nil, err
	}
	s.unlock = unlock
	client, err := s.lab.Kafka()
	if err != nil {
		return nil, err
	}
	defer client.Close()
	if err := s.claimTopics(ctx, client, scenario); err != nil {
		return nil, err
	}
	if s.files, err = claimFiles(s.lab, scenario); err != nil {
		return nil, err
	}
	if s.earlier, err = s.lab.Flink().Jobs(ctx); err != nil {
		return nil, err
	}
	// Kafka would go on with an interrupted request, and make the topics after the clean-up.
	ctx, cancel := wait.CleanupContext(ctx, cleanupLimit)
	defer cancel()
	return s.lab, stack.EnsureTopics(ctx, client, scenario.Lab.Kafka.Topics)
}

func (s *sharedLab) release() {
	if s.unlock != nil {
		s.unlock()
	}
}

func (s *sharedLab) claimTopics(ctx context.Context, client *kafka.Client, scenario *Scenario) error {
	if err := s.lab.Containers.Alive(ctx); err != nil {
		return err
	}
	existing, err := client.Topics(ctx)
	if err != nil {
		return err
	}
	var full, empty []string
	for _, name := range namedTopics(scenario, existing) {
		if !slices.Contains(existing, name) {
			s.made = append(s.made, name)
			continue
		}
		switch count, err := client.Count(ctx, name); {
		case err != nil:
			return err
		case count > 0:
			full = append(full, name)
		default:
			empty = append(empty, name)
		}
	}
	if len(full) > 0 {
		return problem.Input("the lab %s already has records in %s", s.lab.Name, strings.Join(full, ", ")).
			Try("Run the scenario without --name, or give its topics other names.")
	}
	if len(empty) > 0 {
		progress.Notice(ctx, "The lab already has %s, so what the scenario writes there will stay.",
			strings.Join(empty, ", "))
	}
	return nil
}

func (s *sharedLab) leave(ctx context.Context, run *Attached) error {
	var own []string
	for _, j := range run.jobs.list {
		own = append(own, j.ID)
	}
	// Jobs go first: one that runs on would create its topics and files again.
	if err := run.CancelJobs(ctx); err != nil {
		return err
	}
	return errors.Join(s.deleteTopics(ctx, run), s.cleanUpAfterJobs(ctx, own))
}

func (s *sharedLab) deleteTopics(ctx context.Context, run *Attached) error {
	if len(s.made) == 0 {
		return nil
	}
	client, err := run.kafka.connect()
	if err != nil {
		return err
	}
	return client.DeleteTopics(ctx, s.made...)
}

// cleanUpAfterJobs removes the files of the run's jobs, and keeps their failures out of the lab's status.
func (s *sharedLab) cleanUpAfterJobs(ctx context.Context, own []string) error {
	now, err := s.lab.Flink().Jobs(ctx)
	if err != nil {
		return err
	}
	live := func(job flink.Job) bool { return !job.Ended() }
	jobs := jobsOfRun{own: own, alone: !slices.ContainsFunc(s.earlier, live) && !slices.ContainsFunc(now, live)}
	earlier := flink.IDs(s.earlier)
	for _, job := range now {
		if job.Ended() && !slices.Contains(earlier, job.ID) {
			jobs.shortLived = append(jobs.shortLived, job.ID)
		}
	}
	return errors.Join(s.files.sweep(ctx, s.lab, jobs), stack.IgnoreFailures(s.lab, jobs.shortLived))
}
