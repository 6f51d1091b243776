package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workshop"
)

const drillGoal = "Records flow through the pipeline."

func (a *app) workshopDrillCommand() *cobra.Command {
	var options workshop.DrillOptions
	command := &cobra.Command{
		Use:   "drill",
		Short: "Bring up a lab with a secret fault, for you to find and fix",
		Long: "Bring up a lab that one fault from the catalogue has broken, in place of your last drill.\n" +
			"check, hint, solve, reset and show then work as they do in a lesson.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			options.Name, _ = command.Flags().GetString("name")
			return a.startDrill(command.Context(), options)
		},
	}
	addNameFlag(command)
	command.Flags().StringVar(&options.Seed, "seed", "", "a number or a word; the same one gives everyone the same fault")
	command.Flags().BoolVar(&options.All, "all", false, "also draw faults that need other versions or jars, which may have to be fetched")
	return command
}

func (a *app) startDrill(ctx context.Context, options workshop.DrillOptions) error {
	host, err := stack.Open(ctx)
	if err != nil {
		return err
	}
	drill, err := workshop.StartDrill(ctx, host, options)
	if err != nil {
		return err
	}
	return a.showDrill(ctx, host, drill)
}

func (a *app) showDrill(ctx context.Context, host *stack.Host, drill *workshop.Drill) error {
	a.showMarkdown(drill.Page() + "\n---\n\nFlink's web UI is at <" + stack.FlinkLink(drill.Lab) + ">. If you are stuck, try `lab workshop hint`.")
	a.warnOfOtherLabs(ctx, host, drill.Lab)
	return nil
}

func (a *app) checkDrill(ctx context.Context, _ *stack.Host, drill *workshop.Drill) error {
	found, err := drill.Check(ctx)
	if err != nil {
		return err
	}
	if err := a.showDrillVerdict(found); err != nil {
		return err
	}
	a.showMarkdown(drill.Answer() + "\n`lab workshop drill` starts another.")
	return nil
}

func (a *app) solveDrill(ctx context.Context, _ *stack.Host, drill *workshop.Drill) error {
	fix, found, err := drill.Solve(ctx)
	if err != nil {
		return err
	}
	a.showMarkdown(drill.Answer())
	a.printFix(fix)
	return a.showDrillVerdict(found)
}

func (a *app) showDrillVerdict(found error) error {
	fmt.Fprintln(a.stdout)
	a.showVerdict(workshop.Verdict{Check: &workshop.Check{Goal: drillGoal}, Looked: true, Found: found})
	if found != nil {
		return a.notYet()
	}
	return nil
}
