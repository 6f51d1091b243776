package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"flinklab/lab/internal/explain"
	"flinklab/lab/internal/quote"
	"flinklab/lab/internal/repro"
)

// printOutcome shows each stage of a reproduction, as far as it got.
func printOutcome(w io.Writer, entry *explain.Entry, outcome repro.Outcome) {
	fmt.Fprintf(w, "\n%s (%s)\n\n", entry.Title, entry.ID)
	writeLabelled(w, "Lab", fmt.Sprintf("Flink %s, Kafka %s", outcome.Flink, outcome.Kafka))
	writeLabelled(w, "Change", outcome.Change)
	for _, notice := range outcome.Shortened {
		writeLabelled(w, "Note", notice)
	}
	if len(outcome.Seen) == 0 {
		return
	}
	for _, seen := range outcome.Seen {
		fmt.Fprintf(w, "\nLogged by %s:\n  %s\n", strings.Join(seen.Services, ", "), seen.Line)
	}
	fmt.Fprintln(w)
	writeLabelled(w, "Cause", entry.Cause)
	writeLabelled(w, "Fix", entry.Fix)
	if outcome.Fix != nil {
		printFix(w, *outcome.Fix)
	}
	if outcome.Records > 0 {
		fmt.Fprintf(w, "\nFixed: %d records flowed from %s to %s.\n",
			outcome.Records, repro.InputTopic, repro.OutputTopic)
	}
	if name := outcome.Lab; name != "" {
		fmt.Fprintf(w, "\nThe lab %s is running, still broken. Its folder is %s.\n", name, outcome.Dir)
		fmt.Fprintf(w, "  lab explain --name %s\n", name)
		fmt.Fprintf(w, "  lab sql --name %s -f %s\n", name, quote.Shell(filepath.Join(outcome.Dir, repro.PipelineFile)))
		fmt.Fprintf(w, "  lab consume --name %s %s\n", name, repro.OutputTopic)
		fmt.Fprintf(w, "  lab down --name %s --purge\n", name)
	}
}

func printFix(w io.Writer, fix repro.Fix) {
	for _, difference := range fix.Differences {
		name := difference.File
		switch services := strings.Join(difference.Services, ","); {
		case len(difference.Services) > 1:
			name = "{" + services + "}/" + name
		case services != "":
			name = services + "/" + name
		}
		fmt.Fprintf(w, "\n--- broken/%s\n+++ fixed/%s\n%s", name, name, difference.Diff)
	}
	if len(fix.Restarted)+len(fix.Actions) > 0 {
		fmt.Fprintln(w)
	}
	if len(fix.Restarted) > 0 {
		writeLabelled(w, "Applied", "Restart "+strings.Join(fix.Restarted, ", "))
	}
	for _, action := range fix.Actions {
		writeLabelled(w, "Applied", action)
	}
}
