package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/stack"
)

func newStatusCommand(env *environment) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "status",
		Short: "Show a lab's addresses, services and jobs",
		Long: "Show a lab's addresses, services and jobs. The exit code is 0 only if the lab is ready:\n" +
			"every service answers, and no job has failed or keeps restarting.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			lab, err := env.findAnyLab(command)
			if err != nil {
				return err
			}
			status, err := lab.Status(command.Context())
			if err != nil {
				return err
			}
			if asJSON {
				err = writeJSON(env.stdout, status)
			} else {
				err = showStatus(env, lab, status)
			}
			if err == nil && !status.Ready {
				return exitStatus(problem.Failed)
			}
			return err
		},
	}
	addNameFlag(command)
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

func showStatus(env *environment, lab *stack.Lab, status stack.Status) error {
	fmt.Fprintf(env.stdout, "The lab %s is %s.\n\n", lab.Name, condition(status))
	rows := append(addresses(lab), nil)
	for _, service := range status.Services {
		rows = append(rows, []string{service.Name, service.State})
	}
	if err := writeTable(env.stdout, rows); err != nil {
		return err
	}
	if len(status.Jobs) > 0 {
		fmt.Fprintln(env.stdout)
	}
	failed := false
	for _, job := range status.Jobs {
		name, _, _ := strings.Cut(job.Name, "\n") // Flink 2 names a query's job after its whole text
		fmt.Fprintf(env.stdout, "Job %s  %s  %s\n", job.ID, job.State, name)
		writeIndented(env.stdout, job.Error)
		failed = failed || job.State == flink.Failed
	}
	if failed {
		fmt.Fprintf(env.stderr, "\nA failed job counts until you start it again, "+
			"or run `lab restart jobmanager --name %s`.\n", lab.Name)
	}
	return nil
}

func condition(status stack.Status) string {
	switch {
	case status.Ready:
		return "ready"
	case status.Why != "":
		return "not ready (" + status.Why + ")"
	case status.Running() == 0:
		return "down"
	}
	return fmt.Sprintf("partly up (%d of %d services)", status.Running(), len(status.Services))
}
