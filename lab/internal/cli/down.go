package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/stack"
)

type downOptions struct {
	purge, all bool
}

func newDownCommand(env *environment) *cobra.Command {
	var options downOptions
	command := &cobra.Command{
		Use:   "down",
		Short: "Remove a lab's containers and networks",
		Long: "Remove a lab's containers and networks. Running jobs end. The lab's folder stays, with its\n" +
			"topics, checkpoints, savepoints and your edits, and `lab up` goes on from there.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return options.run(command, env) },
	}
	addNameFlag(command)
	command.Flags().BoolVar(&options.purge, "purge", false,
		"also delete the lab's folder, apart from files that you added")
	command.Flags().BoolVar(&options.all, "all", false, "every one of your labs")
	command.MarkFlagsMutuallyExclusive("name", "all")
	return command
}

func (o *downOptions) run(command *cobra.Command, env *environment) error {
	labs, strays, err := labsToTakeDown(command, env.stderr, o.all)
	for _, stray := range strays {
		err = errors.Join(err, stray.Down(command.Context()))
	}
	for _, lab := range labs {
		takeDown := lab.Down
		if o.purge {
			takeDown = lab.Purge
		}
		err = errors.Join(err, takeDown(command.Context()))
	}
	return err
}

func labsToTakeDown(command *cobra.Command, w io.Writer, all bool) ([]*stack.Lab, []stack.Stray, error) {
	ctx := command.Context()
	host, err := stack.Open(ctx)
	if err != nil {
		return nil, nil, err
	}
	strays, err := host.Strays(ctx)
	if err != nil {
		return nil, nil, err
	}
	if all {
		labs, err := host.List(ctx)
		return labs, strays, err
	}
	name, _ := command.Flags().GetString("name")
	strays = slices.DeleteFunc(strays, func(stray stack.Stray) bool {
		meant := stray.Name == name || name == "" && stray.HasContainers
		return !meant
	})
	if len(strays) > 0 && name == "" {
		err = checkOnlyOneIsUp(ctx, host, strays)
	}
	if err != nil {
		return nil, nil, err
	} else if len(strays) > 0 {
		return nil, strays, nil
	}
	lab, err := host.Find(ctx, name)
	if errors.Is(err, stack.ErrNoLab) {
		// The lab is gone already, which is no error: a script may run this command twice.
		fmt.Fprintf(w, "Nothing to do: %v. %s\n", err, problem.Of(err).Next)
		return nil, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	return []*stack.Lab{lab}, nil, nil
}

// checkOnlyOneIsUp makes a lab with no folder count like any other when no lab is named.
func checkOnlyOneIsUp(ctx context.Context, host *stack.Host, strays []stack.Stray) error {
	names, err := host.Started(ctx)
	for _, stray := range strays {
		names = append(names, stray.Name+" (its folder is gone or damaged)")
	}
	if err == nil && len(names) > 1 {
		return problem.Input("there are several labs: %s", strings.Join(names, ", ")).
			Try("Choose one with --name, or use --all.")
	}
	return err
}
