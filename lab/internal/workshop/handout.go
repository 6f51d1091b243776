package workshop

import (
	_ "embed"
	"html/template"
	"io"
	"reflect"
	"slices"

	"flinklab/lab/internal/markdown"
	"flinklab/lab/internal/report"
	"flinklab/lab/internal/runner"
)

//go:embed handout.html
var handoutPage string

// chapter is a lesson as the handout has it.
type chapter struct {
	*Lesson
	Body, Answer string
	// Picture is that of the lab, where it differs from the lesson before.
	Picture template.HTML
}

// Handout writes the workshop as one HTML page that needs no other file. Solutions adds them, and the hints.
func (w *Workshop) Handout(out io.Writer, solutions bool) error {
	functions := template.FuncMap{"markdown": markdown.HTML, "add": func(a, b int) int { return a + b }}
	page, err := template.New("handout").Funcs(functions).Parse(handoutPage)
	if err != nil {
		return err
	}
	chapters, err := w.chapters()
	if err != nil {
		return err
	}
	start := w.ID
	if !slices.Contains(ShippedNames(), w.Source) {
		start = "./" + w.ID
	}
	return page.Execute(out, map[string]any{
		"Workshop": w, "Introduction": w.introduction, "Start": start, "Chapters": chapters, "Solutions": solutions,
	})
}

func (w *Workshop) chapters() ([]chapter, error) {
	var chapters []chapter
	var shown runner.Lab
	for i := range w.Lessons {
		lesson := &w.Lessons[i]
		answer, err := lesson.SolutionPage()
		if err != nil {
			return nil, err
		}
		next := chapter{Lesson: lesson, Body: lesson.body(), Answer: answer}
		lab := runner.Describe(w.ID, *lesson.Lab)
		lab.Connector = "" // another connector alone is not worth another picture
		if !reflect.DeepEqual(lab, shown) {
			next.Picture, err = report.Picture(lab)
			if err != nil {
				return nil, err
			}
		}
		chapters, shown = append(chapters, next), lab
	}
	return chapters, nil
}
