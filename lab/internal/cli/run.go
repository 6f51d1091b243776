package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/stack"
)

type runFlags struct {
	matrix      runner.Matrix
	options     runner.Options
	json        bool
	junit, html string
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "run SCENARIO...",
		Short: "Run scenarios, each in a new lab",
		Long: "Run scenarios: shipped names, files, or folders of them. Each gets a new lab, which is removed afterwards.\n" +
			"With --name they run in a lab that is up, and only their own jobs and topics are removed.",
		Example: "  lab run basic\n  lab run ./scenarios --junit results.xml --html results.html\n" +
			"  lab run basic --flink 1.20,2.2 --kafka 3.9,4.4\n  lab run ./orders.yaml --name kerberos",
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return a.runScenarios(command, args, &f) },
	}
	flags := command.Flags()
	flags.StringSliceVar(&f.matrix.Flink, "flink", nil, "run on each of these `versions` of Flink")
	flags.StringSliceVar(&f.matrix.Kafka, "kafka", nil, "run on each of these `versions` of Kafka")
	flags.StringVar(&f.matrix.Preset, "preset", "", "run under the security of this `preset`")
	flags.StringArrayVar(&f.matrix.Allow, "allow", nil, "let scenarios read files in this `folder` too")
	flags.BoolVar(&f.options.Keep, "keep", false, "leave the lab up afterwards")
	flags.BoolVar(&f.options.Stock, "stock", false, "start Flink and Kafka with their own flags and defaults")
	flags.StringVar(&f.options.Evidence, "evidence", "lab-evidence", "the `folder` where each failure leaves its logs, SQL and diff")
	flags.BoolVar(&f.json, "json", false, "print the results as JSON")
	flags.StringVar(&f.junit, "junit", "", "write the results as JUnit XML to this `file`")
	flags.StringVar(&f.html, "html", "", "write the results as one web page to this `file`")
	addNameFlag(command)
	flags.Lookup("name").Usage = "run in this `lab`, which is up, in place of a new one"
	for _, ofANewLab := range []string{"flink", "kafka", "preset", "stock"} {
		command.MarkFlagsMutuallyExclusive("name", ofANewLab)
	}
	return command
}

func (a *app) runScenarios(command *cobra.Command, args []string, f *runFlags) error {
	ctx := command.Context()
	f.matrix.Shared = command.Flags().Changed("name")
	cases, err := f.matrix.Load(args)
	if err = errors.Join(err, checkOutputs(f, cases)); err != nil {
		return err
	}
	host, err := stack.Open(ctx)
	if err == nil && f.matrix.Shared {
		f.options.Lab, err = a.findLab(command)
	}
	if err != nil {
		return err
	}
	text := a.stdout
	if f.json {
		text = a.stderr
	}
	results := a.runCases(ctx, host, cases, f.options, text)
	if err := errors.Join(showSummary(text, results), a.writeReports(f, results), ctx.Err()); err != nil {
		return err
	}
	return outcomeOf(results)
}

func (a *app) runCases(ctx context.Context, host *stack.Host, cases []runner.Case, options runner.Options, text io.Writer) []runner.Result {
	results := make([]runner.Result, len(cases))
	for i, c := range cases {
		if results[i] = c.Result; c.Scenario == nil || ctx.Err() != nil {
			continue
		}
		a.showHeading(c, options.Lab)
		results[i] = runner.Run(ctx, host, c.Scenario, options)
		if ctx.Err() == nil {
			a.showResult(text, results[i])
		}
		showKept(text, results[i], options)
	}
	return results
}

// outcomeOf gives the highest exit code among the failures, which have been shown.
func outcomeOf(results []runner.Result) error {
	var worst problem.Kind
	for _, result := range results {
		if result.Status == runner.Failed {
			worst = max(worst, result.Failure.Kind)
		}
	}
	if worst == 0 {
		return nil
	}
	return exitStatus(worst)
}
