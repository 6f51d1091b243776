package workshop

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/spec"
)

// Reset returns the lab to the start of a lesson and, unless keepFiles is set, the work folder too.
func (s *Session) Reset(ctx context.Context, lesson *Lesson, keepFiles bool) error {
	if keepFiles {
		return s.enter(ctx, lesson, nil)
	}
	files := s.Workshop.filesAt(lesson)
	// A file that the attendee is to write from nothing must not be there yet.
	for name := range lesson.answers {
		if files[name] == nil {
			files[name] = nil
		}
	}
	return s.enter(ctx, lesson, files)
}

// Next moves to the following lesson, which must exist. The attendee's files stay, unless the
// current lesson has not passed: later ones may build on its solution.
func (s *Session) Next(ctx context.Context) error {
	files := fileSet{}
	if !s.Passed(s.Lesson) {
		maps.Copy(files, s.Lesson.answers)
	}
	maps.Copy(files, s.Following().starters)
	return s.enter(ctx, s.Following(), files)
}

// Solve applies the solution to the lesson's start, so that no earlier attempt is in its way, and checks it.
func (s *Session) Solve(ctx context.Context) ([]Verdict, error) {
	if err := s.enter(ctx, s.Lesson, s.Lesson.answers); err != nil {
		return nil, err
	}
	if err := s.applySolution(ctx); err != nil {
		return nil, err
	}
	return s.check(ctx, solutionPatience)
}

func (s *Session) applySolution(ctx context.Context) error {
	solution := s.Lesson.Solution
	if solution.Lab != nil {
		if err := s.up(ctx, *solution.Lab); err != nil {
			return err
		}
	}
	return s.do(ctx, "Apply the solution", solution.Steps)
}

// enter sets a lesson up from an empty lab, which is what lets an attendee start at any of them.
func (s *Session) enter(ctx context.Context, lesson *Lesson, files fileSet) error {
	if s.saved.Lesson != lesson.ID() {
		s.saved.Hints = 0
	}
	s.Lesson, s.saved.Lesson, s.saved.Ready = lesson, lesson.ID(), false
	s.saved.Passed = slices.DeleteFunc(s.saved.Passed, func(id string) bool { return id == lesson.ID() })
	if err := s.save(); err != nil {
		return err
	}
	err := inFolder(ctx, s.Folder(), func(folder *workFolder) error {
		if err := s.furnishIn(ctx, folder, files); err != nil || s.Lab == nil {
			return err
		}
		return s.Lab.Revert(ctx, folder.keepCopy)
	})
	if err != nil {
		return err
	}
	if err := s.emptyLab(ctx); err != nil {
		return err
	}
	if err := s.do(ctx, "Set the lesson up", slices.Concat(lesson.Setup, lesson.Jobs)); err != nil {
		return err
	}
	s.saved.Ready = true
	return s.save()
}

func (s *Session) furnish(ctx context.Context, files fileSet) error {
	return inFolder(ctx, s.Folder(), func(folder *workFolder) error { return s.furnishIn(ctx, folder, files) })
}

// furnishIn writes files, and whichever others the lesson needs that are missing.
func (s *Session) furnishIn(ctx context.Context, folder *workFolder, files fileSet) error {
	wanted := s.Workshop.filesAt(s.Lesson)
	maps.DeleteFunc(wanted, func(name string, _ fileSource) bool { return folder.has(name) })
	maps.Copy(wanted, files)
	if err := folder.put(wanted, s.Workshop.gave); err != nil {
		return err
	}
	folder.link(ctx, string(s.labDir))
	return folder.writeLesson(s.Workshop.Page(s.Lesson))
}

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

// up reports as one phase, since most calls find little to do. The first may have much to fetch.
func (s *Session) up(ctx context.Context, settings spec.Lab) error {
	up := func(ctx context.Context) error {
		lab, err := s.host.Up(ctx, s.name, settings, s.options)
		if lab != nil {
			s.Lab = lab
		}
		return err
	}
	if s.Lab == nil {
		return up(ctx)
	}
	return progress.Phase(ctx, "Bring the lab up", func() error { return up(progress.Silent(ctx)) })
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
	var topics []kafka.Topic
	for _, topic := range s.Lab.Spec.Kafka.Topics {
		topics = append(topics, kafka.Topic{Name: topic.Name, Partitions: topic.Partitions, Config: topic.Config})
	}
	if len(topics) == 0 {
		return nil
	}
	return client.EnsureTopics(ctx, topics...)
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
	return errors.Join(s.Lab.Revoke(ctx, granted...), s.Lab.Grant(ctx, *own...))
}

// do runs steps under one title: their own names could give a lesson's fault away.
func (s *Session) do(ctx context.Context, title string, steps []spec.Step) error {
	if len(steps) == 0 {
		return nil
	}
	return progress.Phase(ctx, title, func() error {
		_, err := s.run(ctx, steps)
		return err
	})
}

func (s *Session) run(ctx context.Context, steps []spec.Step) ([]runner.StepResult, error) {
	run := runner.Attach(s.host, s.Lab)
	defer run.Close(ctx)
	return run.Do(progress.Silent(ctx), steps)
}
