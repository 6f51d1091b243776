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
	maxFileSize = 64 << 20
	maxFiles    = 1000
)

// fileSet maps each file of the work folder to the folder that it comes from, or to nil if it must not exist.
type fileSet map[string]fs.FS

func (s fileSet) read(name string) ([]byte, error) {
	file, err := s[name].Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFileSize))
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
		case len(files) == maxFiles:
			return problem.Input("it has more than %d files", maxFiles)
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
	case info.Size() > maxFileSize:
		return problem.Input("%s is larger than %d MiB", name, maxFileSize>>20)
	}
	return checkWorkName(name)
}

// isHidden is true for files that are never copied. Other programs run commands from some, such as .envrc.
func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

// checkWorkName keeps a workshop inside the work folder, and out of lab's own parts of it.
func checkWorkName(name string) error {
	top, _, _ := strings.Cut(strings.ToLower(name), "/")
	switch {
	case !fs.ValidPath(name) || strings.ContainsAny(name, `\:`) || name != markdown.Printable(name):
		return problem.Input("%q is not a path in the work folder", name).
			Try("Write it with no .. and no leading slash.")
	case slices.Contains([]string{clusterLink, backupFolder, strings.ToLower(lessonCopy)}, top):
		return problem.Input("lab uses the name %s in the work folder", top).Try("Rename it.")
	}
	return nil
}

// filesAt returns the files of an attendee who has solved every earlier lesson and not touched this one.
func (w *Workshop) filesAt(lesson *Lesson) fileSet {
	files := fileSet{}
	for _, earlier := range w.Lessons[:lesson.Number-1] {
		maps.Copy(files, earlier.startFiles)
		maps.Copy(files, earlier.solutionFiles)
	}
	maps.Copy(files, lesson.startFiles)
	return files
}

// provides reports whether a file is as one of the lessons has it, and so holds no work of the attendee's.
func (w *Workshop) provides(name string, content []byte) bool {
	for _, lesson := range w.Lessons {
		for _, files := range []fileSet{lesson.startFiles, lesson.solutionFiles} {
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
