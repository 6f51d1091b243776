package workshop

import (
	"context"
	"fmt"
	"slices"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workdir"
)

// Session is one attendee's progress through a workshop.
type Session struct {
	Workshop *Workshop
	Lesson   *Lesson
	// Lab is nil until the first lesson's lab has a folder.
	Lab *stack.Lab

	host    *stack.Host
	name    string
	labDir  workdir.Dir
	options stack.UpOptions
	saved   state
}

func newSession(host *stack.Host, w *Workshop, name string, saved state) (*Session, error) {
	labDir, err := workdir.Named(host.Home, name)
	saved.Workshop, saved.Source, saved.Unaided = w.ID, w.Source, w.Unaided
	return &Session{Workshop: w, host: host, name: name, labDir: labDir, saved: saved}, err
}

func openSession(host *stack.Host, lab *stack.Lab, saved state) (*Session, error) {
	w, err := Load(saved.Source)
	if err != nil {
		return nil, problem.Input("%w", err).
			Try("If the workshop's folder has moved, name its new place with `lab workshop start FOLDER`.")
	}
	s, err := newSession(host, w, lab.Name, saved)
	if err != nil {
		return nil, err
	}
	s.Lesson, err = w.Find(saved.Lesson)
	if err != nil {
		return nil, problem.Input("the workshop no longer has the lesson %s", saved.Lesson).
			Try("Go on with `lab workshop start %s`.", saved.Source)
	}
	s.Lab = lab
	return s, nil
}

// Place says where the attendee is, such as "lesson 2 of 7, Tables on topics".
func (s *Session) Place() string {
	return fmt.Sprintf("lesson %d of %d, %s", s.Lesson.Number, len(s.Workshop.Lessons), s.Lesson.Title)
}

// Folder is where the attendee's files are.
func (s *Session) Folder() string { return s.saved.Folder }

// Passed reports whether a lesson's checks have passed since it was last set up.
func (s *Session) Passed(lesson *Lesson) bool { return slices.Contains(s.saved.Passed, lesson.ID()) }

// Hints returns the lesson's hints so far, with one more than last time if there is one.
func (s *Session) Hints() (shown []string, total int, err error) {
	return s.saved.nextHint(string(s.labDir), s.Lesson.Hints)
}

// NextLesson returns the lesson after the current one, or nil.
func (s *Session) NextLesson() *Lesson {
	if s.Lesson.Number == len(s.Workshop.Lessons) {
		return nil
	}
	return &s.Workshop.Lessons[s.Lesson.Number]
}

func (s *Session) save() error { return s.saved.save(string(s.labDir)) }

// InFolder reports whether the working directory is in the work folder.
func (s *Session) InFolder() bool { return holdsWorkingDirectory(s.Folder()) }

// up brings the lab up. Only the first call shows its phases, because it may have much to download.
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

// do runs steps under one title: their own names could reveal a lesson's fault.
func (s *Session) do(ctx context.Context, title string, steps []runner.Step) error {
	if len(steps) == 0 {
		return nil
	}
	return progress.Phase(ctx, title, func() error {
		_, err := runSteps(ctx, s.host, s.Lab, steps)
		return err
	})
}

func runSteps(ctx context.Context, host *stack.Host, lab *stack.Lab, steps []runner.Step) ([]runner.StepResult, error) {
	run := runner.Attach(host, lab)
	defer run.Close(ctx)
	return run.Do(progress.Silent(ctx), steps)
}
