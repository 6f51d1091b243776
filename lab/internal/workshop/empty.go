package workshop

import (
	"context"
	"errors"
	"slices"
	"strings"

	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
)

// emptyLab leaves a running lab with the lesson's settings, no jobs and no records.
func (s *Session) emptyLab(ctx context.Context) error {
	isNew := s.Lab == nil
	if err := s.up(ctx, *s.Lesson.Lab); err != nil || isNew {
		return err
	}
	return progress.Phase(ctx, "Cancel the jobs and empty the topics", func() error {
		if err := s.Lab.Flink().CancelAll(ctx); err != nil {
			return err
		}
		return errors.Join(s.renewTopics(ctx), s.renewACLs(ctx))
	})
}

func (s *Session) renewTopics(ctx context.Context) error {
	client, err := s.Lab.Kafka()
	if err != nil {
		return err
	}
	defer client.Close()
	names, err := client.Topics(ctx)
	if err != nil {
		return err
	}
	if names = slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "__") }); len(names) > 0 {
		if err := client.DeleteTopics(ctx, names...); err != nil {
			return err
		}
	}
	return stack.EnsureTopics(ctx, client, s.Lab.Spec.Kafka.Topics)
}

// renewACLs takes back what any lesson's steps grant. Up has seen to the ACLs of the settings.
func (s *Session) renewACLs(ctx context.Context) error {
	var granted []spec.ACL
	for _, lesson := range s.Workshop.Lessons {
		for _, step := range lesson.Steps() {
			if step.ACL != nil {
				granted = append(granted, step.ACL.Grant...)
			}
		}
	}
	own := s.Lab.Spec.Security.ACLs
	if own == nil || len(granted) == 0 {
		return nil
	}
	return s.Lab.Faults.ChangeACLs(ctx, granted, *own)
}
