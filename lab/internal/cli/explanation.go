package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"flinklab/lab/internal/explain"
	"flinklab/lab/internal/sqltext"
)

const (
	proseWidth = 100
	labelWidth = 9
)

// showExplanation tells what the log behind a failure shows: its known cause,
// or else what its root cause adds to the message. The whole log is shown only with --trace.
func showExplanation(w io.Writer, message, log string, trace bool) {
	if log = strings.TrimSpace(log); log == "" {
		return
	}
	if trace {
		fmt.Fprintf(w, "\n%s\n", sqltext.Mask(log))
	}
	report, err := explainLog(context.Background(), strings.NewReader(log))
	root := explain.Summarize(log, message)
	switch {
	case err == nil && len(report.Causes) > 0:
		fmt.Fprintln(w)
		writeReport(w, report, false)
	case trace:
		fmt.Fprintln(w, "\nThe catalogue has no entry for this error.")
	case len(root) > 0:
		fmt.Fprintf(w, "\n  %s\n", strings.Join(root, "\n  "))
	}
	if !trace && strings.Count(log, "\n") >= len(root) {
		fmt.Fprintln(w, "\nAdd --trace to see the whole log.")
	}
}

// writeReport shows a report that has causes. Line numbers help only with a log that the user has.
func writeReport(w io.Writer, report explain.Report, numbered bool) {
	if report.Causes[0].Confidence != explain.Proven {
		writeCandidates(w, report, numbered)
		return
	}
	for i, cause := range report.Causes {
		if i > 0 {
			fmt.Fprint(w, "\nAlso: ")
		}
		fmt.Fprintf(w, "%s (%s)\n\n", cause.Title, cause.ID)
		for _, evidence := range cause.Evidence {
			writeEvidence(w, evidence, numbered)
		}
		fmt.Fprintln(w)
		writeLabelled(w, "Cause", cause.Cause)
		writeLabelled(w, "Fix", cause.Fix)
		writeLabelled(w, "See it", cause.Repro)
	}
}

func writeCandidates(w io.Writer, report explain.Report, numbered bool) {
	fmt.Fprint(w, "The log shows a symptom, but does not prove its cause.\n\n")
	shown := map[explain.Evidence]bool{}
	for _, cause := range report.Causes {
		for _, evidence := range cause.Evidence {
			if !shown[evidence] {
				shown[evidence] = true
				writeEvidence(w, evidence, numbered)
			}
		}
	}
	for _, cause := range report.Causes {
		fmt.Fprintf(w, "\n%s (%s, %s)\n", cause.Title, cause.ID, cause.Confidence)
		if len(report.Causes) == 1 || cause.Confidence == explain.Likely {
			writeLabelled(w, "Cause", cause.Cause)
		}
		writeLabelled(w, "Check", cause.Check)
		writeLabelled(w, "Fix", cause.Fix)
		writeLabelled(w, "See it", cause.Repro)
	}
	for _, otherwise := range report.Otherwise {
		fmt.Fprintf(w, "\n%s\n", strings.Join(foldWords(otherwise, proseWidth), "\n"))
	}
}

func writeEvidence(w io.Writer, evidence explain.Evidence, numbered bool) {
	if numbered {
		fmt.Fprintf(w, "  line %d: %s\n", evidence.Line, evidence.Text)
		return
	}
	fmt.Fprintf(w, "  %s\n", evidence.Text)
}

func writeLabelled(w io.Writer, label, text string) {
	for _, line := range foldWords(text, proseWidth-labelWidth-2) {
		fmt.Fprintf(w, "  %-*s%s\n", labelWidth, label, line)
		label = ""
	}
}

// foldWords breaks text into lines of at most width, between words.
func foldWords(text string, width int) []string {
	var lines []string
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+1+len(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
