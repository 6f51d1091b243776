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

// emptyLab leaves a running lab with the lesson's settings, no jobs, no records, and no data in its services.
func (s *Session) emptyLab(ctx context.Context) error {
	isNew := s.Lab == nil
	if !isNew && hasServices(s.Lab, s.Workshop) {
		if err := s.Lab.EraseServices(ctx); err != nil {
			return err
		}
	}
	if err := s.up(ctx, *s.Lesson.Lab); err != nil || isNew {
		return err
	}
	return progress.Phase(ctx, "Cancel the jobs and empty the topics", func() error {
		if err := s.Lab.Flink().CancelAll(ctx); err != nil {
			return err
		}
		return errors.Join(recreateTopics(ctx, s.Lab), resetACLs(ctx, s.Lab, s.Workshop))
	})
}

// hasServices reports whether the lab, now or in any lesson, has further services such as a database.
// A volume stays when its service is left out, and a later lesson would find the old rows in it.
func hasServices(lab *stack.Lab, w *Workshop) bool {
	has := func(settings spec.Lab) bool { return len(settings.Services) > 0 }
	return has(lab.Spec) || slices.ContainsFunc(w.Labs(), has)
}

func recreateTopics(ctx context.Context, lab *stack.Lab) error {
	client, err := lab.Kafka()
	if err != nil {
		return err
	}
	defer client.Close()
	names, err := client.Topics(ctx)
	if err != nil {
		return err
	}
	isInternal := func(name string) bool { return strings.HasPrefix(name, "__") }
	names = slices.DeleteFunc(names, isInternal)
	if len(names) > 0 {
		if err := client.DeleteTopics(ctx, names...); err != nil {
			return err
		}
	}
	return stack.EnsureTopics(ctx, client, lab.Spec.Kafka.Topics)
}

// resetACLs revokes what any lesson's steps grant, and grants the ACLs of the lab's settings again.
func resetACLs(ctx context.Context, lab *stack.Lab, w *Workshop) error {
	var granted []spec.ACL
	for _, lesson := range w.Lessons {
		for _, step := range lesson.Steps() {
			if step.ACL != nil {
				granted = append(granted, step.ACL.Grant...)
			}
		}
	}
	own := lab.Spec.Security.ACLs
	if own == nil || len(granted) == 0 {
		return nil
	}
	return lab.Faults.ChangeACLs(ctx, granted, *own)
}
