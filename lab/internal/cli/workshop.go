package cli

import (
	"context"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workshop"
)

func newWorkshopCommand(env *environment) *cobra.Command {
	command := &cobra.Command{
		Use:   "workshop",
		Short: "Learn in guided lessons and drills, or teach with them",
		Example: examples(
			"lab list workshops",
			"lab workshop start first-pipeline",
			"lab workshop check",
			"lab workshop drill --seed 7",
		),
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
	addGroup(command, env, "Attending", newWorkshopStartCommand, newWorkshopShowCommand, newWorkshopCheckCommand,
		newWorkshopHintCommand, newWorkshopSolveCommand, newWorkshopNextCommand, newWorkshopResetCommand,
		newWorkshopDrillCommand)
	addGroup(command, env, "Teaching", newWorkshopHandoutCommand, newWorkshopTestCommand)
	return command
}

// exercise is a command on the current lesson or drill.
type exercise struct {
	lesson func(ctx context.Context, env *environment, s *workshop.Session, args []string) error
	drill  func(ctx context.Context, env *environment, host *stack.Host, d *workshop.Drill) error
}

// onExercise makes command find the current lesson or drill, and do the matching work.
func onExercise(command *cobra.Command, env *environment, work exercise) *cobra.Command {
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
			env.unaided = true
			return work.drill(ctx, env, host, drill)
		}
		env.unaided = session.Workshop.Unaided
		return work.lesson(ctx, env, session, args)
	}
	return command
}

func completeWorkshops(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return workshop.ShippedNames(), cobra.ShellCompDirectiveDefault
}
