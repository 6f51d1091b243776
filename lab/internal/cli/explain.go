package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/explain"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/textfile"
)

func newExplainCommand(env *environment) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "explain [FILE|-]",
		Short: "Find the cause of an error in a log",
		Long: "Reads a log from a file, from standard input or, with --name, from a running lab.\n" +
			"For each error that the catalogue knows, it gives the cause, the lines that show it, and the fix.\n" +
			"Only --name needs Docker.",
		Example: examples(
			"lab explain taskmanager.log",
			"kubectl logs flink-jobmanager-0 | lab explain",
			"lab explain --name kerberos",
		),
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			log, err := openLog(command, env, args)
			if err != nil {
				return err
			}
			defer log.Close()
			ctx := command.Context()
			report, err := interruptibly(ctx, func() (explain.Report, error) { return explainLog(ctx, log) })
			if err != nil {
				return err
			}
			if asJSON {
				return writeJSON(env.stdout, report)
			}
			printReport(env.stdout, report)
			return nil
		},
	}
	addNameFlag(command)
	command.Flags().Lookup("name").Usage = "read the logs of this lab"
	command.Flags().BoolVar(&asJSON, "json", false, "print the causes as JSON, best first")
	return command
}

func openLabLogs(command *cobra.Command, env *environment) (io.ReadCloser, error) {
	lab, err := env.findAnyLab(command)
	if err != nil {
		return nil, err
	}
	logs, w := io.Pipe()
	go func() { w.CloseWithError(lab.Containers.Logs(command.Context(), nil, runtime.LogOptions{}, w)) }()
	return logs, nil
}

func openLog(command *cobra.Command, env *environment, args []string) (io.ReadCloser, error) {
	if command.Flags().Changed("name") {
		if len(args) > 0 {
			return nil, problem.Input("give either a file or --name")
		}
		return openLabLogs(command, env)
	}
	if len(args) == 1 && args[0] != "-" {
		file, err := os.Open(args[0])
		if err != nil {
			return nil, problem.Input("cannot read the log: %w", err).
				Try("Name a log file, or pipe the text to `lab explain`.")
		}
		return file, nil
	}
	if isTerminal(env.stdin) {
		fmt.Fprintln(env.stderr, "Paste the log, then press Ctrl-D on a new line (on Windows, Ctrl-Z and Enter).")
	}
	return io.NopCloser(env.stdin), nil
}

func explainLog(ctx context.Context, log io.Reader) (explain.Report, error) {
	catalogue, err := explain.Shipped()
	if err != nil {
		return explain.Report{}, err
	}
	text := bufio.NewReader(textfile.NewReader(log))
	// Finding nothing in compressed bytes would look like a healthy log.
	if start, _ := text.Peek(4); strings.HasPrefix(string(start), "\x1f\x8b") || string(start) == "PK\x03\x04" {
		return explain.Report{}, problem.Input("the log is compressed").
			Try("Unpack it first: gzip -dc FILE | lab explain")
	}
	report, err := catalogue.Explain(ctx, text)
	if _, ofFile := errors.AsType[*os.PathError](err); ofFile {
		return report, problem.Input("cannot read the log: %w", err).
			Try("Name one log file, or pipe several: cat *.log | lab explain")
	}
	return report, err
}

func printReport(w io.Writer, report explain.Report) {
	switch {
	case len(report.Causes) > 0:
		writeReport(w, report, true)
	case report.Lines == 0:
		fmt.Fprintln(w, "No known cause: the log is empty.")
	default:
		fmt.Fprintln(w, "No known cause: the log is healthy, "+
			"or its error is not in the catalogue (see `lab list errors`).")
	}
}
