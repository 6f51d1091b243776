package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/stack"
)

func (a *app) statusCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "status",
		Short: "Show a lab's addresses and services",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			lab, err := a.findAnyLab(command)
			if err != nil {
				return err
			}
			status, err := lab.Status(command.Context())
			if err != nil {
				return err
			}
			if asJSON {
				return a.printJSON(status)
			}
			fmt.Fprintf(a.stdout, "The lab %s is %s.\n\n", lab.Name, condition(status))
			rows := append(addresses(lab), nil)
			for _, service := range status.Services {
				rows = append(rows, []string{service.Name, service.State})
			}
			return a.table(rows)
		},
	}
	addNameFlag(command)
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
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
