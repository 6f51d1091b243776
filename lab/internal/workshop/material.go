package workshop

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"flinklab/lab/internal/markdown"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/textfile"
)

// What a lesson's folder holds.
const (
	lessonFile     = "lesson.md"
	startFolder    = "start"
	solutionFolder = "solution"
)

const (
	largestText = 256 << 10
	largestFile = 64 << 20
	mostFiles   = 1000
)

// fileSet holds files for the work folder, by name.
type fileSet map[string]fileSource

// fileSource is the folder that has a file, or nil for a file that must not be there.
type fileSource = fs.FS

func (w *Workshop) readIntroduction(document *spec.Document) {
	if w.About.String() == "" {
		return
	}
	var err error
	w.introduction, err = readText(w.About.Open, w.About.String())
	document.Report(&w.About, err)
}

func (l *Lesson) readFolder(document *spec.Document) {
	// A folder that loading did not find has no name to show, and has been reported.
	if l.Folder.String() == "" {
		return
	}
	folder, err := l.Folder.FS()
	if err != nil {
		document.Report(&l.Folder, err)
		return
	}
	name := path.Join(filepath.ToSlash(l.Folder.String()), lessonFile)
	text, err := readText(func() (fs.File, error) { return openPlain(folder, lessonFile) }, name)
	if err == nil {
		err = l.takeText(text, name)
	}
	document.Report(&l.Folder, err)
	l.starters, err = listFiles(folder, startFolder)
	document.Report(&l.Folder, err)
	l.answers, err = listFiles(folder, solutionFolder)
	document.Report(&l.Folder, err)
}

// openPlain refuses a named pipe, on which opening would wait for ever.
func openPlain(folder fs.FS, name string) (fs.File, error) {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name && entry.Type().IsRegular() }) {
		return nil, errors.New("it is missing, or no plain file")
	}
	return folder.Open(name)
}

func readText(open func() (fs.File, error), name string) (string, error) {
	file, err := open()
	if err != nil {
		return "", problem.Input("cannot read %s: %w", name, err)
	}
	defer file.Close()
	text, err := textfile.Read(file, largestText)
	if err != nil {
		return "", problem.Input("cannot read %s: %w", name, err)
	}
	return text, nil
}

// takeText sorts the sections of lesson.md into the title, the text, the hints and the explanation.
func (l *Lesson) takeText(text, name string) error {
	sections := markdown.Sections(text)
	if len(sections) < 2 || sections[1].Level != 1 {
		return problem.Input("%s has no title", name).Try("Start it with a line such as \"# Tables on topics\".")
	}
	l.Title, l.Text = markdown.Printable(sections[1].Title), sections[1].Body
	for _, section := range sections[2:] {
		switch strings.ToLower(strings.TrimRight(section.Title, " 0123456789")) {
		case "hint":
			l.Hints = append(l.Hints, section.Body)
		case "solution":
			l.Explanation = section.Body
		default:
			l.Text += "\n\n## " + section.Title + "\n\n" + section.Body
		}
	}
	return nil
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

func (s fileSet) read(name string) ([]byte, error) {
	file, err := s[name].Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, largestFile))
}
