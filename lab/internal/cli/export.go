package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/export"
	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/quote"
)

func (a *app) exportCommand() *cobra.Command {
	var dir string
	command := &cobra.Command{
		Use:   "export -o DIR",
		Short: "Save a running lab as a scenario with no secrets",
		Long: "Save a lab's versions, edits, statements, records and logs as a small scenario\n" +
			"that `lab run` replays on another machine. A value that is not known to be harmless\n" +
			"becomes a placeholder, which the replay fills from the environment variable of that name.",
		Example: "  lab export -o ./bug-report",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			lab, err := a.findLab(command)
			if err != nil {
				return err
			}
			var summary export.Summary
			err = progress.Phase(command.Context(), "Export the lab "+lab.Name, func() (err error) {
				summary, err = export.Write(progress.Silent(command.Context()), lab, dir)
				return err
			})
			if err == nil {
				a.showExport(dir, summary)
			}
			return err
		},
	}
	addNameFlag(command)
	command.Flags().StringVarP(&dir, "output", "o", "", "the `folder` to write, which must be new or empty")
	_ = command.MarkFlagRequired("output")
	return command
}

func (a *app) showExport(dir string, summary export.Summary) {
	fmt.Fprintf(a.stdout, "Wrote to %s:\n", dir)
	writeIndented(a.stdout, strings.Join(summary.Files, "\n"))
	if len(summary.LeftOut) > 0 {
		fmt.Fprintln(a.stdout, "Left out:")
		writeIndented(a.stdout, strings.Join(summary.LeftOut, "\n"))
	}
	if len(summary.Hidden) > 0 {
		fmt.Fprintln(a.stdout, "Hidden values. To replay, set each as an environment variable:")
		writeIndented(a.stdout, strings.Join(summary.Hidden, "\n"))
	}
	fmt.Fprintf(a.stdout, "It holds your records and jars, so read it before you share it. Replay it with:\n    lab run %s\n",
		quote.Shell(filepath.Join(dir, labfile.ScenarioFile)))
}
