package cli

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/explain"
	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/repro"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/stack"
)

type reproFlags struct {
	options  repro.Options
	versions runner.Matrix
	logs     string
	json     bool
}

func newReproCommand(env *environment) *cobra.Command {
	var flags reproFlags
	command := &cobra.Command{
		Use:   "repro ERROR",
		Short: "Cause an error of the catalogue on a real lab, and fix it",
		Long: "Starts a lab with the one change that causes the error, shows what its containers log,\n" +
			"applies the fix, and checks that records then flow. `lab list errors` lists the errors.",
		Example: examples(
			"lab repro login-module-unshaded",
			"lab repro krb-stale-keytab --stay",
			"lab repro connector-version-mismatch --flink 1.20,2.2",
		),
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeErrors,
		RunE: func(command *cobra.Command, args []string) error {
			pairs, err := flags.versions.Pairs()
			if err != nil {
				return err
			}
			if len(pairs) > 1 {
				return reproOnVersions(command.Context(), env.stdout, args[0], pairs, flags)
			}
			return reproOnce(command.Context(), env.stdout, args[0], pairs[0], flags)
		},
	}
	command.Flags().BoolVar(&flags.options.Stay, "stay", false, "leave the lab running and broken, to explore")
	command.Flags().BoolVar(&flags.options.Stock, "stock", false,
		"start Flink and Kafka with their own scripts' settings")
	command.Flags().StringSliceVar(&flags.versions.Flink, "flink", nil,
		"Flink's `version`, or a list to see which have the error")
	command.Flags().StringSliceVar(&flags.versions.Kafka, "kafka", nil,
		"Kafka's `version`, or a list to see which have the error")
	command.Flags().StringVar(&flags.logs, "logs", "", "save the broken lab's logs to this `file`")
	command.Flags().BoolVar(&flags.json, "json", false, "print the outcome as JSON")
	return command
}

func completeErrors(_ *cobra.Command, args []string, _ string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	if catalogue, err := explain.Shipped(); err == nil && len(args) == 0 {
		for _, entry := range catalogue.Entries {
			ids = append(ids, cobra.CompletionWithDesc(entry.ID, entry.Title))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func reproOnce(
	ctx context.Context, out io.Writer, id string, pair labfile.Overrides, flags reproFlags,
) (err error) {
	recipe, err := repro.Load(id, pair)
	if err != nil {
		return err
	}
	if err := logsOutput.check(flags.logs); err != nil {
		return err
	}
	host, err := stack.Open(ctx)
	if err != nil {
		return err
	}
	if flags.logs != "" {
		file, createErr := os.Create(flags.logs)
		if createErr != nil {
			return problem.Input("cannot save the logs: %w", createErr).Try("Name another file with --logs.")
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		flags.options.Logs = file
	}
	outcome, err := repro.Run(ctx, host, recipe, flags.options)
	if flags.json {
		return errors.Join(err, writeJSON(out, outcome))
	}
	printOutcome(out, recipe.Entry, outcome)
	return err
}
