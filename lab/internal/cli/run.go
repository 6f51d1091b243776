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

func newRunCommand(env *environment) *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "run SCENARIO...",
		Short: "Run scenarios, each in a new lab",
		Long: "Run scenarios: shipped names, files, or folders of them.\n" +
			"Each gets a new lab, which is removed afterwards.\n" +
			"With --name they run in a lab that is up, and only their own jobs and topics are removed.",
		Example: examples(
			"lab run basic",
			"lab run ./scenarios --junit results.xml --html results.html",
			"lab run basic --flink 1.20,2.2 --kafka 3.9,4.4",
			"lab run ./orders.yaml --name kerberos",
		),
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return runScenarios(command, env, args, &f) },
	}
	flags := command.Flags()
	flags.StringSliceVar(&f.matrix.Flink, "flink", nil, "run on each of these `versions` of Flink")
	flags.StringSliceVar(&f.matrix.Kafka, "kafka", nil, "run on each of these `versions` of Kafka")
	flags.StringVar(&f.matrix.Preset, "preset", "", "run under the security of this `preset`")
	flags.StringArrayVar(&f.matrix.Allow, "allow", nil, "let scenarios read files in this `folder` too")
	flags.BoolVar(&f.options.Keep, "keep", false, "leave the lab up afterwards")
	flags.BoolVar(&f.options.Stock, "stock", false, "start Flink and Kafka with their own flags and defaults")
	flags.StringVar(&f.options.Evidence, "evidence", "lab-evidence",
		"the `folder` where each failure leaves its logs, SQL and diff")
	flags.BoolVar(&f.json, "json", false, "print the results as JSON")
	flags.StringVar(&f.junit, "junit", "", "write the results as JUnit XML to this `file`")
	flags.StringVar(&f.html, "html", "", "write the results as one web page to this `file`")
	addNameFlag(command)
	flags.Lookup("name").Usage = "run in this `lab`, which is up, in place of a new one"
	for _, onlyForNewLabs := range []string{"flink", "kafka", "preset", "stock"} {
		command.MarkFlagsMutuallyExclusive("name", onlyForNewLabs)
	}
	return command
}

func runScenarios(command *cobra.Command, env *environment, args []string, f *runFlags) error {
	ctx := command.Context()
	f.matrix.Shared = command.Flags().Changed("name")
	cases, err := f.matrix.Load(args)
	if err = errors.Join(err, checkOutputs(f, cases)); err != nil {
		return err
	}
	host, err := stack.Open(ctx)
	if err == nil && f.matrix.Shared {
		f.options.Lab, err = env.findLab(command)
	}
	if err != nil {
		return err
	}
	results := runCases(ctx, env, host, cases, f)
	summaryErr := showSummary(f.textOutput(env), results)
	if err := errors.Join(summaryErr, writeReports(env.stdout, f, results), ctx.Err()); err != nil {
		return err
	}
	return outcomeOf(results)
}

// textOutput is where the results go as text. With --json, stdout is only for the JSON.
func (f *runFlags) textOutput(env *environment) io.Writer {
	if f.json {
		return env.stderr
	}
	return env.stdout
}

func runCases(
	ctx context.Context, env *environment, host *stack.Host, cases []runner.Case, f *runFlags,
) []runner.Result {
	text, options := f.textOutput(env), f.options
	results := make([]runner.Result, len(cases))
	for i, c := range cases {
		results[i] = c.Result
		if c.Scenario == nil || ctx.Err() != nil {
			continue
		}
		showHeading(env.stderr, c, options.Lab)
		results[i] = runner.Run(ctx, host, c.Scenario, options)
		if ctx.Err() == nil {
			showResult(text, results[i], env.trace)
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
