package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workshop"
)

const drillGoal = "Records flow through the pipeline."

func newWorkshopDrillCommand(env *environment) *cobra.Command {
	var options workshop.DrillOptions
	command := &cobra.Command{
		Use:   "drill",
		Short: "Bring up a lab with a secret fault, for you to find and fix",
		Long: "Bring up a lab that one fault from the catalogue has broken, in place of your last drill.\n" +
			"check, hint, solve, reset and show then work as they do in a lesson.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			options.Name, _ = command.Flags().GetString("name")
			return startDrill(command.Context(), env, options)
		},
	}
	addNameFlag(command)
	command.Flags().StringVar(&options.Seed, "seed", "",
		"a number or a word; the same one gives everyone the same fault")
	command.Flags().BoolVar(&options.All, "all", false,
		"also choose from faults that need other versions or jars, which may have to be fetched")
	return command
}

func startDrill(ctx context.Context, env *environment, options workshop.DrillOptions) error {
	host, err := stack.Open(ctx)
	if err != nil {
		return err
	}
	drill, err := workshop.StartDrill(ctx, host, options)
	if err != nil {
		return err
	}
	return showDrill(ctx, env, host, drill)
}

func showDrill(ctx context.Context, env *environment, host *stack.Host, drill *workshop.Drill) error {
	showMarkdown(env.stdout, drill.Page()+"\n---\n\nFlink's web UI is at <"+stack.FlinkLink(drill.Lab)+">. "+
		"If you are stuck, try `lab workshop hint`.")
	warnOfOtherLabs(ctx, env.stderr, host, drill.Lab)
	return nil
}

func checkDrill(ctx context.Context, env *environment, _ *stack.Host, drill *workshop.Drill) error {
	found, err := drill.Check(ctx)
	if err != nil {
		return err
	}
	if err := showDrillVerdict(env, found); err != nil {
		return err
	}
	showMarkdown(env.stdout, drill.Answer()+"\n`lab workshop drill` starts another.")
	return nil
}

func solveDrill(ctx context.Context, env *environment, _ *stack.Host, drill *workshop.Drill) error {
	fix, found, err := drill.Solve(ctx)
	if err != nil {
		return err
	}
	showMarkdown(env.stdout, drill.Answer())
	printFix(env.stdout, fix)
	return showDrillVerdict(env, found)
}

func showDrillVerdict(env *environment, found error) error {
	fmt.Fprintln(env.stdout)
	showVerdict(env, workshop.Verdict{Check: &workshop.Check{Goal: drillGoal}, Ran: true, Found: found})
	if found != nil {
		return showNotYet(env.stdout)
	}
	return nil
}

func hintDrill(_ context.Context, env *environment, _ *stack.Host, drill *workshop.Drill) error {
	hints, total, err := drill.Hints()
	if err == nil {
		showHints(env.stdout, hints, total)
	}
	return err
}

func resetDrill(ctx context.Context, env *environment, _ *stack.Host, drill *workshop.Drill) error {
	return startDrill(ctx, env, drill.Options())
}
