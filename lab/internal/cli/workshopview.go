package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"flinklab/lab/internal/markdown"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/quote"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workshop"
)

// lessonWidth is the longest line of a lesson that is still easy to read.
const lessonWidth = 88

func terminalPage(w io.Writer) markdown.Terminal {
	page := markdown.Terminal{Width: lessonWidth}
	if file, ok := w.(*os.File); ok && isTerminal(file) {
		page.Colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			page.Width = min(width-1, lessonWidth)
		}
	}
	return page
}

func showMarkdown(w io.Writer, text string) { fmt.Fprint(w, "\n", terminalPage(w).Set(text)) }

func showLesson(w io.Writer, s *workshop.Session) {
	footer := "\n---\n\n"
	if !s.InFolder() {
		footer += "First go to your work folder:\n\n" + markdown.Code("sh", "cd "+quote.Shell(s.Folder())) + "\n"
	}
	showMarkdown(w, s.Workshop.Page(s.Lesson)+footer+
		"The lesson starts above, and is also in `LESSON.md`. Flink's web UI is at <"+stack.FlinkLink(s.Lab)+">. "+
		"When you are done, run `lab workshop check`; if you are stuck, `lab workshop hint`.")
}

func showHints(w io.Writer, hints []string, total int) {
	for i, hint := range hints {
		showMarkdown(w, fmt.Sprintf("## Hint %d of %d\n\n%s", i+1, total, hint))
	}
	if len(hints) == total {
		showMarkdown(w, "There are no more hints. `lab workshop solve` shows the solution and applies it.")
	}
}

// showVerdicts ends with exit status 1 unless all are met.
func showVerdicts(env *environment, s *workshop.Session, verdicts []workshop.Verdict) error {
	showMarkdown(env.stdout, fmt.Sprintf("## Lesson %d: %s", s.Lesson.Number, s.Lesson.Title))
	for _, verdict := range verdicts {
		showVerdict(env, verdict)
	}
	switch {
	case !verdicts[len(verdicts)-1].Passed():
		return showNotYet(env.stdout)
	case s.NextLesson() == nil:
		showMarkdown(env.stdout, closingText(s))
	default:
		showMarkdown(env.stdout, "Done. `lab workshop next` moves on to: "+s.NextLesson().Title)
	}
	return nil
}

func showVerdict(env *environment, verdict workshop.Verdict) {
	mark, text := "·", verdict.Goal
	if verdict.Passed() {
		mark = "✓"
	} else if verdict.Ran {
		found := problem.Of(verdict.Found)
		paragraphs := []string{text, verdict.Missing, markdown.Code("text", found.Error()), found.Next}
		mark, text = "✗", strings.Join(paragraphs, "\n\n")
	}
	page := terminalPage(env.stdout)
	page.Width -= 2
	for line := range strings.Lines(page.Set(text)) {
		fmt.Fprintln(env.stdout, strings.TrimRight(mark+" "+line, " \n"))
		mark = " "
	}
	if verdict.Found != nil && env.trace {
		showUnexplained(env.stdout, problem.Of(verdict.Found).Log, true)
	}
}

// showUnexplained is showExplanation without the catalogue.
func showUnexplained(w io.Writer, log string, trace bool) {
	switch {
	case log == "":
	case trace:
		fmt.Fprintf(w, "\n%s\n", sqltext.Mask(strings.TrimSpace(log)))
	default:
		fmt.Fprintln(w, "Add --trace to see the whole log. "+
			"This lab is an exercise, so only `lab explain` names a cause.")
	}
}

func showNotYet(w io.Writer) error {
	showMarkdown(w, "Not yet. `lab workshop hint` gives a hint.")
	return exitStatus(problem.Failed)
}

func closingText(s *workshop.Session) string {
	var open []string
	for i := range s.Workshop.Lessons {
		if !s.Passed(&s.Workshop.Lessons[i]) {
			open = append(open, fmt.Sprint(i+1))
		}
	}
	text := "That was the last lesson, and you have passed them all."
	if len(open) > 0 {
		text = fmt.Sprintf("That was the last lesson. Still open: %s. `lab workshop reset %s` goes back.",
			strings.Join(open, ", "), open[0])
	}
	return text + " `lab down --purge` removes the lab and your progress; your work folder stays."
}
