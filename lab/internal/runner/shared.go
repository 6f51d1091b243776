package runner

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
)

var topicOption = regexp.MustCompile(`(?i)'topic(-pattern)?'\s*=\s*'([^']*)'`)

// sharedLab is a lab that is up, with jobs and records that are somebody's work.
type sharedLab struct {
	lab *stack.Lab
	// made holds the scenario's topics that the lab did not have.
	made []string
}

// CheckShared refuses a scenario with steps that would break or change a lab that is up.
func CheckShared(scenario *spec.Scenario) error {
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
	if err := CheckShared(scenario); err != nil {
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
	var topics []kafka.Topic
	for _, topic := range scenario.Lab.Kafka.Topics {
		topics = append(topics, kafka.Topic{Name: topic.Name, Partitions: topic.Partitions, Config: topic.Config})
	}
	if len(topics) == 0 {
		return s.lab, nil
	}
	return s.lab, client.EnsureTopics(ctx, topics...)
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

// namedTopics returns the topics that a scenario may read or write: those in its
// lab, steps and SQL, and any argument of a job that could be one.
func namedTopics(scenario *spec.Scenario, existing []string) []string {
	var names []string
	for _, topic := range scenario.Lab.Kafka.Topics {
		names = append(names, topic.Name)
	}
	for _, step := range scenario.Steps {
		sql, submit := step.SQL, step.Submit
		switch {
		case step.Produce != nil:
			names = append(names, step.Produce.Topic)
		case step.Expect != nil:
			names = append(names, step.Expect.Topic)
		case step.Query != nil:
			sql = &spec.SQL{Script: step.Query.SQL}
		case step.Error != nil:
			sql, submit = step.Error.SQL, step.Error.Submit
		}
		if submit != nil {
			names = append(names, submit.Args...)
		}
		if sql != nil {
			for _, statement := range sql.Statements {
				names = append(names, TopicsIn(statement.Text, existing)...)
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return spec.CheckTopic(name) != nil })
}

// TopicsIn returns the topics that a statement names, and those of the existing ones that its patterns match.
func TopicsIn(statement string, existing []string) (names []string) {
	for _, option := range topicOption.FindAllStringSubmatch(statement, -1) {
		if option[1] == "" {
			for name := range strings.SplitSeq(option[2], ";") {
				names = append(names, strings.TrimSpace(name))
			}
			continue
		}
		// A pattern that only Java understands may match anything.
		pattern, err := regexp.Compile("^(?:" + option[2] + ")$")
		for _, name := range existing {
			if err != nil || pattern.MatchString(name) {
				names = append(names, name)
			}
		}
	}
	return names
}
