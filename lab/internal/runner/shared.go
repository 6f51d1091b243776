package runner

import (
	"context"
	"slices"
	"strings"

	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
)

// sharedLab is a lab that is up, with jobs and records that are somebody's work.
type sharedLab struct {
	lab *stack.Lab
	// made holds the scenario's topics that the lab did not have.
	made []string
}

// checkShared refuses a scenario with steps that would break or change a lab that is up.
func checkShared(scenario *spec.Scenario) error {
	for _, step := range scenario.Steps {
		if step.Alters() {
			return problem.Input("%s: a %s step may break or change the lab", step.At, step.Verb()).
				Try("Run the scenario without --name, in a lab of its own.")
		}
	}
	return nil
}

func (s *sharedLab) title() string { return "Use the lab " + s.lab.Name }

func (s *sharedLab) enter(ctx context.Context, scenario *spec.Scenario) (*stack.Lab, error) {
	if err := checkShared(scenario); err != nil {
		return nil, err
	}
	client, err := s.lab.Kafka()
	if err != nil {
		return nil, err
	}
	defer client.Close()
	if err := s.claimTopics(ctx, client, scenario); err != nil {
		return nil, err
	}
	return s.lab, stack.EnsureTopics(ctx, client, scenario.Lab.Kafka.Topics)
}

func (s *sharedLab) claimTopics(ctx context.Context, client *kafka.Client, scenario *spec.Scenario) error {
	if err := s.lab.Alive(ctx); err != nil {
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
		progress.Notice(ctx, "The lab already has %s, so what the scenario writes there will stay.", strings.Join(empty, ", "))
	}
	return nil
}

func (s *sharedLab) leave(ctx context.Context, run *Attached) error {
	// Jobs go first: one that runs on would create its topics again.
	if err := run.CancelJobs(ctx); err != nil || len(s.made) == 0 {
		return err
	}
	client, err := run.kafka()
	if err != nil {
		return err
	}
	return client.DeleteTopics(ctx, s.made...)
}
