package cli

import (
	"context"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workshop"
)

func (a *app) workshopCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "workshop",
		Short:   "Learn in guided lessons and drills, or teach with them",
		Example: "  lab list workshops\n  lab workshop start first-pipeline\n  lab workshop check\n  lab workshop drill --seed 7",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return command.Help()
			}
			var known []string
			for _, sub := range command.Commands() {
				known = append(known, sub.Name())
			}
			return problem.Unknown("workshop command", args[0], known)
		},
	}
	addGroup(command, "Attending", a.workshopStartCommand(), a.workshopShowCommand(), a.workshopCheckCommand(), a.workshopHintCommand(),
		a.workshopSolveCommand(), a.workshopNextCommand(), a.workshopResetCommand(), a.workshopDrillCommand())
	addGroup(command, "Teaching", a.workshopHandoutCommand(), a.workshopTestCommand())
	return command
}

// exercise is a command on the current lesson or drill.
type exercise struct {
	lesson func(ctx context.Context, s *workshop.Session, args []string) error
	drill  func(ctx context.Context, host *stack.Host, d *workshop.Drill) error
}

func (a *app) onExercise(command *cobra.Command, work exercise) *cobra.Command {
	addNameFlag(command)
	if command.Args == nil {
		command.Args = cobra.NoArgs
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		host, err := stack.Open(ctx)
		if err != nil {
			return err
		}
		name, _ := command.Flags().GetString("name")
		session, drill, err := workshop.Find(ctx, host, name)
		switch {
		case err != nil:
			return err
		case drill != nil:
			a.unaided = true
			return work.drill(ctx, host, drill)
		}
		a.unaided = session.Workshop.Unaided
		return work.lesson(ctx, session, args)
	}
	return command
}

func completeWorkshops(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return workshop.ShippedNames(), cobra.ShellCompDirectiveDefault
}
