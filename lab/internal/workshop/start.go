package workshop

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/stack"
)

// StartOptions say where a workshop takes place.
type StartOptions struct {
	// Name is the lab's, and by default the workshop's ID.
	Name string
	// Folder is the work folder: by default the earlier one, or NAME-work in the working directory.
	Folder string
}

// Start begins a workshop, or brings its lab back up where the attendee left it.
func Start(ctx context.Context, host *stack.Host, w *Workshop, options StartOptions) (*Session, error) {
	name := cmp.Or(options.Name, w.ID)
	lab, saved, err := findExisting(ctx, host, name)
	if err != nil {
		return nil, err
	}
	if lab != nil && saved.Workshop != w.ID {
		return nil, nameTaken(name)
	}
	saved.Folder, err = filepath.Abs(cmp.Or(options.Folder, saved.Folder, name+"-work"))
	if err != nil {
		return nil, err
	}
	s, err := newSession(host, w, name, saved)
	if err != nil {
		return nil, err
	}
	s.Lab = lab
	switch lesson, err := w.Find(saved.Lesson); {
	case err != nil:
		return s, s.Reset(ctx, firstOpenLesson(s), false)
	case !saved.Ready:
		return s, s.Reset(ctx, lesson, true)
	default:
		s.Lesson = lesson
		return s, s.restore(ctx)
	}
}

// firstOpenLesson returns the first lesson that has not passed, or else the first of all.
func firstOpenLesson(s *Session) *Lesson {
	for i := range s.Workshop.Lessons {
		if lesson := &s.Workshop.Lessons[i]; !s.Passed(lesson) {
			return lesson
		}
	}
	return &s.Workshop.Lessons[0]
}

// restore starts the lab as the attendee left it, with their own settings and edits.
func (s *Session) restore(ctx context.Context) error {
	if err := s.save(); err != nil {
		return err
	}
	if err := s.up(ctx, s.Lab.Spec); err != nil {
		return err
	}
	if err := s.writeFiles(ctx, nil, nil); err != nil {
		return err
	}
	return s.resumeJobs(ctx)
}

// Resume starts the jobs that the lesson needs, in a lab that has just come up. It does nothing
// to a lab with no workshop.
func Resume(ctx context.Context, host *stack.Host, lab *stack.Lab) error {
	saved, err := loadState(lab.Dir)
	if errors.Is(err, fs.ErrNotExist) || err == nil && (saved.isDrill() || !saved.Ready) {
		return nil
	} else if err != nil {
		return err
	}
	s, err := openSession(host, lab, saved)
	if err != nil {
		// The lab is up, which is what was asked for.
		progress.Notice(ctx, "The lab's workshop cannot go on: %v. %s", err, problem.Of(err).Next)
		return nil
	}
	progress.Notice(ctx, "You are at %s. `lab workshop show` shows it.", s.Place())
	return s.resumeJobs(ctx)
}

// resumeJobs does nothing if the jobmanager has had any job: the attendee may have ended it on purpose.
func (s *Session) resumeJobs(ctx context.Context) error {
	jobs, err := s.Lab.Flink().Jobs(ctx)
	if err != nil || len(jobs) > 0 {
		return err
	}
	return s.do(ctx, "Start the lesson's jobs", s.Lesson.Jobs)
}
