package workshop

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"flinklab/lab/internal/markdown"
	"flinklab/lab/internal/problem"
)

const (
	largestFile = 64 << 20
	mostFiles   = 1000
)

// fileSet maps the name of a file for the work folder to the folder that has it, or to nil if it must not be there.
type fileSet map[string]fs.FS

func (s fileSet) read(name string) ([]byte, error) {
	file, err := s[name].Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, largestFile))
}

// listFiles returns the files below one of a lesson's folders, which need not exist.
func listFiles(lesson fs.FS, name string) (fileSet, error) {
	folder, err := fs.Sub(lesson, name)
	if err != nil {
		return nil, err
	}
	files := fileSet{}
	err = fs.WalkDir(folder, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case file == "." && errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case file != "." && isHidden(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() || isHidden(entry.Name()):
			return nil
		case len(files) == mostFiles:
			return problem.Input("it has more than %d files", mostFiles)
		}
		files[file] = folder
		return checkFile(file, entry)
	})
	if err != nil {
		return nil, problem.Input("%s/: %w", name, err)
	}
	return files, nil
}

func checkFile(name string, entry fs.DirEntry) error {
	info, err := entry.Info()
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return problem.Input("%s is not a plain file", name).Try("Put a copy in place of a link.")
	case info.Size() > largestFile:
		return problem.Input("%s is larger than %d MiB", name, largestFile>>20)
	}
	return checkWorkName(name)
}

// isHidden marks the files that are never copied. Other programs take commands from some, such as .git/config and .envrc.
func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

// checkWorkName keeps a workshop inside the work folder, and out of lab's own parts of it.
func checkWorkName(name string) error {
	top, _, _ := strings.Cut(strings.ToLower(name), "/")
	switch {
	case !fs.ValidPath(name) || strings.ContainsAny(name, `\:`) || name != markdown.Printable(name):
		return problem.Input("%q is not a path in the work folder", name).Try("Write it with no .. and no leading slash.")
	case slices.Contains([]string{clusterLink, keptFolder, strings.ToLower(lessonCopy)}, top):
		return problem.Input("lab uses the name %s in the work folder", top).Try("Rename it.")
	}
	return nil
}

// filesAt returns the files of an attendee who has solved every earlier lesson and not touched this one.
func (w *Workshop) filesAt(lesson *Lesson) fileSet {
	files := fileSet{}
	for _, earlier := range w.Lessons[:lesson.Number-1] {
		maps.Copy(files, earlier.starters)
		maps.Copy(files, earlier.answers)
	}
	maps.Copy(files, lesson.starters)
	return files
}

// gave reports whether a file is as one of the lessons has it, and so holds no work of the attendee's.
func (w *Workshop) gave(name string, content []byte) bool {
	for _, lesson := range w.Lessons {
		for _, files := range []fileSet{lesson.starters, lesson.answers} {
			if files[name] == nil {
				continue
			}
			if own, err := files.read(name); err == nil && bytes.Equal(own, content) {
				return true
			}
		}
	}
	return false
}
