package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/stack"
)

func (a *app) downCommand() *cobra.Command {
	var purge, all bool
	command := &cobra.Command{
		Use:   "down",
		Short: "Remove a lab's containers and networks",
		Long: "Remove a lab's containers and networks. Running jobs end. The lab's folder stays, with its\n" +
			"topics, checkpoints, savepoints and your edits, and `lab up` goes on from there.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			labs, err := a.labsToTakeDown(command, all)
			for _, lab := range labs {
				takeDown := lab.Down
				if purge {
					takeDown = lab.Purge
				}
				err = errors.Join(err, takeDown(command.Context()))
			}
			return err
		},
	}
	addNameFlag(command)
	command.Flags().BoolVar(&purge, "purge", false, "also delete the lab's folder, apart from files that you added")
	command.Flags().BoolVar(&all, "all", false, "every one of your labs")
	command.MarkFlagsMutuallyExclusive("name", "all")
	return command
}

func (a *app) labsToTakeDown(command *cobra.Command, all bool) ([]*stack.Lab, error) {
	if all {
		return allLabs(command.Context())
	}
	lab, err := a.findAnyLab(command)
	if errors.Is(err, stack.ErrNoLab) {
		// What was asked for is so already, and a script may well ask twice.
		fmt.Fprintf(a.stderr, "Nothing to do: %v. %s\n", err, problem.Of(err).Next)
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return []*stack.Lab{lab}, nil
}
