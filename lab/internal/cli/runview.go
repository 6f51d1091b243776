package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/stack"
)

// shownOutput is how many lines of a failed step's output are shown.
const shownOutput = 30

func showHeading(w io.Writer, c runner.Case, shared *stack.Lab) {
	settings := c.Scenario.Lab
	if shared != nil {
		settings = shared.Spec
	}
	fmt.Fprintln(w, strings.TrimSuffix(c.Scenario.ID+": "+c.Scenario.Title, ": "))
	fmt.Fprintf(w, "  Flink %s, Kafka %s, %s\n", settings.Flink.Version, settings.Kafka.Version,
		securityLabel(settings.Security.Protocol, settings.Security.Mechanism))
	if len(c.Scenario.Reads) > 0 {
		fmt.Fprintf(w, "  Reads %s\n", strings.Join(c.Scenario.Reads, ", "))
	}
}

// showResult prints the verdict. Each step has had its line already, so only a failed one is shown in full.
func showResult(w io.Writer, result runner.Result, trace bool) {
	if result.Failure == nil {
		fmt.Fprintf(w, "PASS %s (%.1fs)\n", result.Scenario, result.Duration.Seconds())
		return
	}
	fmt.Fprintf(w, "\nFAIL %s (%.1fs)\n", result.Scenario, result.Duration.Seconds())
	if i := slices.IndexFunc(result.Steps, func(step runner.StepResult) bool { return step.Failure != nil }); i >= 0 {
		showFailedStep(w, result.Steps[i])
	}
	fmt.Fprintf(w, "\n%s\n", result.Failure.Message)
	writeIndented(w, result.Failure.Diff)
	showExplanation(w, result.Failure.Message, result.Failure.Log, trace)
	if result.Failure.Next != "" {
		fmt.Fprintf(w, "\n%s\n", result.Failure.Next)
	}
	if result.Evidence != "" {
		fmt.Fprintf(w, "\nLogs, SQL and settings are in %s\n", result.Evidence)
	}
	fmt.Fprintln(w)
}

func showFailedStep(w io.Writer, step runner.StepResult) {
	fmt.Fprintln(w, strings.TrimPrefix(step.At.String()+": "+step.Title, ": "))
	writeIndented(w, step.Note)
	if len(step.SQL) > 0 {
		fmt.Fprintln(w)
		writeIndented(w, strings.Join(step.SQL, ";\n")+";")
	}
	if lines := slices.Collect(strings.Lines(step.Output)); len(lines) > 0 {
		fmt.Fprintln(w, "\nIt printed:")
		if len(lines) > shownOutput {
			lines = append(lines[:shownOutput], "...")
		}
		writeIndented(w, strings.Join(lines, ""))
	}
}

func showKept(w io.Writer, result runner.Result, options runner.Options) {
	if result.Lab.Kept && options.Lab == nil {
		fmt.Fprintf(w, "The lab %s is kept. Remove it with `lab down --purge --name %[1]s`.\n", result.Lab.Name)
	}
}

// showSummary ends several runs with a table by version, and why some were impossible.
func showSummary(w io.Writer, results []runner.Result) error {
	if len(results) == 1 {
		return nil
	}
	rows := [][]string{{"SCENARIO", "FLINK", "KAFKA", "RESULT", "TIME"}}
	for _, result := range results {
		last := fmt.Sprintf("%.1fs", result.Duration.Seconds())
		switch result.Status {
		case runner.Impossible:
			last = "(" + result.Failure.Message + ")"
		case runner.Skipped:
			last = ""
		case runner.Passed, runner.Failed:
		}
		rows = append(rows, []string{result.Scenario, result.Lab.Flink, result.Lab.Kafka, string(result.Status), last})
	}
	fmt.Fprintln(w)
	return writeTable(w, rows)
}
