package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/doctor"
	"flinklab/lab/internal/problem"
)

func newDoctorCommand(env *environment) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check that this machine can run labs",
		Long: "Check the Docker engine, Compose, memory, disk and ports, and say what to change.\n" +
			"It uses no network and starts nothing. It exits 3 if labs cannot run.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			report := doctor.Examine(command.Context())
			if !asJSON {
				printChecks(env.stdout, report)
			} else if err := writeJSON(env.stdout, report); err != nil {
				return err
			}
			if !report.Ready {
				return exitStatus(problem.Environment)
			}
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func printChecks(w io.Writer, report doctor.Report) {
	marks := map[doctor.Status]string{doctor.OK: "✓", doctor.Warning: "!", doctor.Failed: "✗"}
	for _, check := range report.Checks {
		fmt.Fprintf(w, "%s %-8s %s\n", marks[check.Status], check.ID, check.Detail)
		if check.Fix != "" {
			fmt.Fprintf(w, "%10s %s\n", "", check.Fix)
		}
	}
	if report.Ready {
		fmt.Fprintln(w, "\nThis machine can run labs.")
	} else {
		fmt.Fprintln(w, "\nThis machine cannot run labs yet.")
	}
}
