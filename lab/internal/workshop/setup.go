package workshop

import (
	"context"
	"io/fs"
	"maps"
	"slices"
)

// Reset returns the lab to the start of a lesson and, unless keepFiles is set, the work folder too.
func (s *Session) Reset(ctx context.Context, lesson *Lesson, keepFiles bool) error {
	if keepFiles {
		return s.setUp(ctx, lesson, nil)
	}
	files := s.Workshop.filesAt(lesson)
	// A file that the attendee is to write from nothing must not be there yet.
	for name := range lesson.solutionFiles {
		if files[name] == nil {
			files[name] = nil
		}
	}
	return s.setUp(ctx, lesson, files)
}

// Next moves to the following lesson, which must exist. The attendee's files stay, unless the
// current lesson has not passed: later ones may build on its solution.
func (s *Session) Next(ctx context.Context) error {
	files := fileSet{}
	if !s.Passed(s.Lesson) {
		maps.Copy(files, s.Lesson.solutionFiles)
	}
	maps.Copy(files, s.NextLesson().startFiles)
	return s.setUp(ctx, s.NextLesson(), files)
}

// Solve applies the solution to the lesson's start, so that no earlier attempt is in its way, and checks it.
func (s *Session) Solve(ctx context.Context) ([]Verdict, error) {
	if err := s.setUp(ctx, s.Lesson, s.Lesson.solutionFiles); err != nil {
		return nil, err
	}
	if err := s.applySolution(ctx); err != nil {
		return nil, err
	}
	return s.check(ctx, solutionTimeout)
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

// setUp sets a lesson up from an empty lab, which is what lets an attendee start at any of them.
func (s *Session) setUp(ctx context.Context, lesson *Lesson, files fileSet) error {
	if s.saved.Lesson != lesson.ID() {
		s.saved.Hints = 0
	}
	s.Lesson, s.saved.Lesson, s.saved.Ready = lesson, lesson.ID(), false
	s.saved.Passed = slices.DeleteFunc(s.saved.Passed, func(id string) bool { return id == lesson.ID() })
	if err := s.save(); err != nil {
		return err
	}
	err := s.writeFiles(ctx, files, func(folder *workFolder) error {
		if s.Lab == nil {
			return nil
		}
		return s.Lab.Files.Revert(ctx, folder.copyToBackup)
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

// writeFiles writes files to the work folder, and any others that the lesson needs and that are missing.
// It then calls next, if that is not nil, so that both share one backup folder.
func (s *Session) writeFiles(ctx context.Context, files fileSet, next func(*workFolder) error) error {
	return inFolder(ctx, s.Folder(), func(folder *workFolder) error {
		wanted := s.Workshop.filesAt(s.Lesson)
		maps.DeleteFunc(wanted, func(name string, _ fs.FS) bool { return folder.has(name) })
		maps.Copy(wanted, files)
		if err := folder.put(wanted, s.Workshop.provides); err != nil {
			return err
		}
		folder.link(ctx, string(s.labDir))
		if err := folder.writeLesson(s.Workshop.Page(s.Lesson)); err != nil || next == nil {
			return err
		}
		return next(folder)
	})
}
