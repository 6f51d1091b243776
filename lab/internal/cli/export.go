package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/export"
	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/quote"
)

func newExportCommand(env *environment) *cobra.Command {
	var dir string
	command := &cobra.Command{
		Use:   "export -o DIR",
		Short: "Save a running lab as a scenario with no secrets",
		Long: "Save a lab's versions, services, edits, statements, records and logs as a small scenario\n" +
			"that `lab run` replays on another machine. A value that is not known to be harmless\n" +
			"becomes a placeholder, which the replay fills from the environment variable of that name.",
		Example: examples("lab export -o ./bug-report"),
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			lab, err := env.findLab(command)
			if err != nil {
				return err
			}
			var summary export.Summary
			err = progress.Phase(command.Context(), "Export the lab "+lab.Name, func() (err error) {
				summary, err = export.Write(progress.Silent(command.Context()), lab, dir)
				return err
			})
			if err == nil {
				showExport(env.stdout, dir, summary)
			}
			return err
		},
	}
	addNameFlag(command)
	command.Flags().StringVarP(&dir, "output", "o", "", "the `folder` to write, which must be new or empty")
	_ = command.MarkFlagRequired("output")
	return command
}

func showExport(w io.Writer, dir string, summary export.Summary) {
	fmt.Fprintf(w, "Wrote to %s:\n", dir)
	writeIndented(w, strings.Join(summary.Files, "\n"))
	if len(summary.LeftOut) > 0 {
		fmt.Fprintln(w, "Left out:")
		writeIndented(w, strings.Join(summary.LeftOut, "\n"))
	}
	if len(summary.Hidden) > 0 {
		fmt.Fprintln(w, "Hidden values. To replay, set each as an environment variable:")
		writeIndented(w, strings.Join(summary.Hidden, "\n"))
	}
	fmt.Fprintln(w, "It holds your records and jars, so read it before you share it. Replay it with:")
	fmt.Fprintf(w, "    lab run %s\n", quote.Shell(filepath.Join(dir, labfile.ScenarioFile)))
}
