package workshop

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"flinklab/lab/internal/markdown"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/textfile"
	"flinklab/lab/internal/yamldoc"
)

// What a lesson's folder holds.
const (
	lessonFile     = "lesson.md"
	startFolder    = "start"
	solutionFolder = "solution"
)

const maxTextSize = 256 << 10

func (w *Workshop) readIntroduction(document *yamldoc.Document) {
	if w.About.String() == "" {
		return
	}
	var err error
	w.introduction, err = readText(w.About.Open, w.About.String())
	document.Report(&w.About, err)
}

func (l *Lesson) readFolder(document *yamldoc.Document) {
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
	text, err := readText(func() (fs.File, error) { return openRegular(folder, lessonFile) }, name)
	if err == nil {
		err = l.parseText(text, name)
	}
	document.Report(&l.Folder, err)
	l.startFiles, err = listFiles(folder, startFolder)
	document.Report(&l.Folder, err)
	l.solutionFiles, err = listFiles(folder, solutionFolder)
	document.Report(&l.Folder, err)
}

// openRegular refuses a named pipe, on which opening would wait for ever.
func openRegular(folder fs.FS, name string) (fs.File, error) {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, err
	}
	isTheFile := func(entry fs.DirEntry) bool { return entry.Name() == name && entry.Type().IsRegular() }
	if !slices.ContainsFunc(entries, isTheFile) {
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
	text, err := textfile.Read(file, maxTextSize)
	if err != nil {
		return "", problem.Input("cannot read %s: %w", name, err)
	}
	return text, nil
}

// parseText sorts the sections of lesson.md into the title, the text, the hints and the explanation.
func (l *Lesson) parseText(text, name string) error {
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
