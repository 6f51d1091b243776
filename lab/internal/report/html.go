package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"strings"
	"time"

	"flinklab/lab/internal/runner"
)

//go:embed page.html page.css picture.svg
var files embed.FS

// HTML writes one page that needs no other file and runs no script.
func HTML(w io.Writer, results []runner.Result) error {
	page, err := template.New("page.html").Funcs(template.FuncMap{
		"picture":   Picture,
		"variant":   variant,
		"verdict":   verdict,
		"timeline":  timeline,
		"diffLines": diffLines,
		"duration":  shortDuration,
	}).ParseFS(files, "page.html", "page.css")
	if err != nil {
		return err
	}
	return page.Execute(w, results)
}

// verdict counts the results by status, as in "1 failed, 3 passed".
func verdict(results []runner.Result) string {
	counts := map[runner.Status]int{}
	for _, result := range results {
		counts[result.Status]++
	}
	var parts []string
	for _, status := range []runner.Status{runner.Failed, runner.Passed, runner.Impossible, runner.Skipped} {
		if counts[status] > 0 {
			parts = append(parts, fmt.Sprint(counts[status], " ", status))
		}
	}
	return strings.Join(parts, ", ")
}

// timedStep is a step with its place on the timeline, in percent of the run.
type timedStep struct {
	runner.StepResult
	Offset, Width float64
}

// HasDetails reports whether there is more to show than the step's line.
func (s timedStep) HasDetails() bool {
	return s.Note != "" || len(s.Notes) > 0 || len(s.SQL) > 0 || s.Output != "" || s.Seen != nil || s.Failure != nil
}

func timeline(result runner.Result) []timedStep {
	percent := func(d time.Duration) float64 {
		return float64(min(max(1000*d/max(result.Duration, 1), 0), 1000)) / 10
	}
	steps := make([]timedStep, len(result.Steps))
	for i, step := range result.Steps {
		steps[i] = timedStep{StepResult: step}
		if step.Status != runner.Skipped {
			steps[i].Offset, steps[i].Width = percent(step.Start.Sub(result.Start)), percent(step.Duration)
		}
	}
	return steps
}

// diffLine is a line of a diff, with the style class that its first character calls for.
type diffLine struct{ Class, Text string }

func diffLines(diff string) []diffLine {
	var lines []diffLine
	for line := range strings.Lines(diff) {
		class := ""
		switch {
		case strings.HasPrefix(line, "-"):
			class = "missing"
		case strings.HasPrefix(line, "+"):
			class = "extra"
		}
		lines = append(lines, diffLine{Class: class, Text: strings.TrimSuffix(line, "\n")})
	}
	return lines
}

func shortDuration(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}
