package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workshop"
)

func newWorkshopStartCommand(env *environment) *cobra.Command {
	var options workshop.StartOptions
	command := &cobra.Command{
		Use:   "start [NAME|FOLDER]",
		Short: "Bring up a workshop's lab and show the lesson that you are at",
		Long: "Bring up a workshop's lab, put its files in a work folder, and show the first lesson.\n" +
			"If you have started it before, go on where you were. The name can then be left out.",
		ValidArgsFunction: completeWorkshops,
		Args:              cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			options.Name, _ = command.Flags().GetString("name")
			if len(args) == 0 {
				return continueWorkshop(command.Context(), env, options)
			}
			w, err := workshop.Load(args[0])
			if err != nil {
				return err
			}
			return startWorkshop(command.Context(), env, w, options)
		},
	}
	addNameFlag(command)
	command.Flags().StringVar(&options.Folder, "dir", "", "the work `folder` (default ./NAME-work)")
	return command
}

func continueWorkshop(ctx context.Context, env *environment, options workshop.StartOptions) error {
	host, err := stack.Open(ctx)
	if err != nil {
		return err
	}
	session, drill, err := workshop.Find(ctx, host, options.Name)
	switch {
	case err != nil:
		return err
	case session != nil:
		options.Name = session.Lab.Name
		return startWorkshop(ctx, env, session.Workshop, options)
	}
	if _, err := host.Up(ctx, drill.Lab.Name, drill.Lab.Spec, stack.UpOptions{}); err != nil {
		return err
	}
	return showDrill(ctx, env, host, drill)
}

func startWorkshop(ctx context.Context, env *environment, w *workshop.Workshop, options workshop.StartOptions) error {
	host, err := stack.Open(ctx)
	if err != nil {
		return err
	}
	session, err := workshop.Start(ctx, host, w, options)
	if err != nil {
		return err
	}
	showLesson(env.stdout, session)
	warnOfOtherLabs(ctx, env.stderr, host, session.Lab)
	return nil
}

// warnOfOtherLabs is needed because the commands in the lessons have no --name.
func warnOfOtherLabs(ctx context.Context, w io.Writer, host *stack.Host, own *stack.Lab) {
	labs, _ := host.List(ctx)
	var commands []string
	for _, lab := range labs {
		if lab.Name != own.Name && lab.Containers.CheckUp(ctx) == nil {
			commands = append(commands, "`lab down --name "+lab.Name+"`")
		}
	}
	if len(commands) > 0 {
		fmt.Fprintf(w, "\nAnother lab is running, so each command needs --name %s. To do without, run %s.\n",
			own.Name, strings.Join(commands, " and "))
	}
}

// resumeWorkshop lets an attendee go on after `lab up`.
func resumeWorkshop(ctx context.Context, lab *stack.Lab) error {
	host, err := stack.Open(ctx)
	if err != nil {
		return err
	}
	return workshop.Resume(ctx, host, lab)
}
