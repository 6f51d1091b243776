package workshop

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"flinklab/lab/internal/markdown"
	"flinklab/lab/internal/quote"
	"flinklab/lab/internal/repro"
)

// maxListingSize is the size of the largest solution file that is shown, in bytes.
const maxListingSize = 16 << 10

// Page returns a lesson as Markdown, from its title to its goals.
func (w *Workshop) Page(lesson *Lesson) string {
	about := fmt.Sprintf("Lesson %d of %d", lesson.Number, len(w.Lessons))
	if lesson.Minutes > 0 {
		about += fmt.Sprintf(", about %d minutes", lesson.Minutes)
	}
	return fmt.Sprintf("# %s\n\n*%s*\n\n%s", lesson.Title, about, lesson.body())
}

func (l *Lesson) body() string {
	var page strings.Builder
	page.WriteString(l.Text + "\n\n## You are done when\n\n")
	for _, check := range l.Checks {
		page.WriteString("- " + strings.TrimSpace(check.Goal) + "\n")
	}
	return page.String()
}

// SolutionPage returns the solution's files and its explanation, as Markdown.
func (l *Lesson) SolutionPage() (string, error) {
	var page strings.Builder
	for _, name := range slices.Sorted(maps.Keys(l.solutionFiles)) {
		content, err := l.solutionFiles.read(name)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&page, "**%s**\n\n", escape(name))
		if len(content) <= maxListingSize && utf8.Valid(content) {
			page.WriteString(markdown.Code(strings.TrimPrefix(path.Ext(name), "."), string(content)) + "\n")
		}
	}
	return page.String() + l.Explanation, nil
}

// Page returns the drill's briefing as Markdown.
func (d *Drill) Page() string {
	options, again := d.Options(), ""
	if options.All {
		again = " --all"
	}
	commands := fmt.Sprintf("cd %s\nlab logs --tail 30\nlab sql -f %s\nlab consume %s",
		quote.Shell(d.Lab.Dir), repro.PipelineFile, repro.OutputTopic)
	return fmt.Sprintf("# Drill %s\n\n"+
		"`%s` should carry orders from the topic `%s` to the topic `%s`. "+
		"It has just been run, and nothing arrived. "+
		"One thing is wrong, in the SQL or in the lab. Find it and fix it.\n\n%s\n"+
		"The folder has the SQL, and each service's files under its name. "+
		"After a change to those, run `lab restart SERVICE`.\n\n"+
		"`lab workshop check` cancels the lab's jobs, runs the SQL again and waits for the records. "+
		"`lab workshop drill --seed %s%s` gives anyone this same fault.\n",
		escape(options.Seed), repro.PipelineFile, repro.InputTopic, repro.OutputTopic,
		markdown.Code("sh", commands), quote.Shell(options.Seed), again)
}

// Answer tells what the drill's fault was, as Markdown.
func (d *Drill) Answer() string {
	entry := d.recipe.Entry
	return fmt.Sprintf("## %s\n\n%s %s\n\n**The fix:** %s\n\nThis is `%s` in the catalogue.\n",
		escape(entry.Title), escape(d.recipe.Change), escape(entry.Cause), escape(entry.Fix), entry.ID)
}

// escape keeps plain text from being taken for Markdown.
func escape(text string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "<", `\<`, "[", `\[`, "&", `\&`).Replace(text)
}
