package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/explain"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/repro"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/versions"
)

type reproFlags struct {
	options      repro.Options
	flink, kafka []string
	logs         string
	json         bool
}

func (a *app) reproCommand() *cobra.Command {
	var flags reproFlags
	command := &cobra.Command{
		Use:   "repro ERROR",
		Short: "Cause an error of the catalogue on a real lab, and fix it",
		Long: "Starts a lab with the one change that causes the error, shows what its containers log, applies the fix,\n" +
			"and checks that records then flow. `lab list errors` lists the errors.",
		Example:           "  lab repro login-module-unshaded\n  lab repro krb-stale-keytab --stay\n  lab repro connector-version-mismatch --flink 1.20,2.2",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeErrors,
		RunE: func(command *cobra.Command, args []string) error {
			if len(flags.flink) > 1 || len(flags.kafka) > 1 {
				return a.reproOnVersions(command.Context(), args[0], flags)
			}
			return a.reproOnce(command.Context(), args[0], flags)
		},
	}
	command.Flags().BoolVar(&flags.options.Stay, "stay", false, "leave the lab running and broken, to explore")
	command.Flags().BoolVar(&flags.options.Stock, "stock", false, "start Flink and Kafka with their own scripts' settings")
	command.Flags().StringSliceVar(&flags.flink, "flink", nil, "Flink's `version`, or a list to see which have the error")
	command.Flags().StringSliceVar(&flags.kafka, "kafka", nil, "Kafka's `version`, or a list to see which have the error")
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

// combinations pairs every Flink version asked for with every Kafka version.
func (f reproFlags) combinations() []spec.Overrides {
	orOwn := func(versions []string) []string {
		if len(versions) == 0 {
			return []string{""}
		}
		return versions
	}
	var all []spec.Overrides
	for _, flink := range orOwn(f.flink) {
		for _, kafka := range orOwn(f.kafka) {
			all = append(all, spec.Overrides{Flink: flink, Kafka: kafka})
		}
	}
	return all
}

func (a *app) reproOnce(ctx context.Context, id string, flags reproFlags) (err error) {
	recipe, err := repro.Load(id, flags.combinations()[0])
	if err != nil {
		return err
	}
	if flags.logs != "" {
		file, createErr := os.Create(flags.logs)
		if createErr != nil {
			return problem.Input("cannot save the logs: %w", createErr).Try("Give --logs a file in a folder that exists.")
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		flags.options.Logs = file
	}
	host, err := stack.Open(ctx)
	if err != nil {
		return err
	}
	outcome, err := repro.Run(ctx, host, recipe, flags.options)
	if flags.json {
		return errors.Join(err, a.printJSON(outcome))
	}
	a.printOutcome(recipe.Entry, outcome)
	return err
}

// versionVerdict is the outcome on one pair of versions.
type versionVerdict struct {
	repro.Outcome
	// Verdict is "appears", "absent", "impossible" or "failed".
	Verdict string `json:"verdict"`
	Detail  string `json:"detail"`
}

func (a *app) reproOnVersions(ctx context.Context, id string, flags reproFlags) error {
	if flags.options.Stay || flags.logs != "" {
		return problem.Input("--stay and --logs need one version of Flink and one of Kafka")
	}
	if _, err := repro.Load(id, spec.Overrides{}); err != nil {
		return err
	}
	if err := checkVersions(flags); err != nil {
		return err
	}
	host, err := stack.Open(ctx)
	if err != nil {
		return err
	}
	var verdicts []versionVerdict
	var failures []error
	for _, overrides := range flags.combinations() {
		verdict, err := reproVerdict(ctx, host, id, overrides, flags.options)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		verdicts, failures = append(verdicts, verdict), append(failures, err)
	}
	if flags.json {
		return errors.Join(append(failures, a.printJSON(verdicts))...)
	}
	return errors.Join(append(failures, a.printVerdicts(verdicts))...)
}

// checkVersions refuses a misspelt version, which would otherwise pass for an impossible pair.
func checkVersions(flags reproFlags) error {
	for _, overrides := range flags.combinations() {
		_, flinkErr := versions.FindFlink(overrides.Flink)
		_, kafkaErr := versions.FindKafka(overrides.Kafka)
		if err := errors.Join(flinkErr, kafkaErr); err != nil {
			return err
		}
	}
	return nil
}

// reproVerdict returns an error only if it stays unknown whether the versions have the error and its fix.
func reproVerdict(ctx context.Context, host *stack.Host, id string, overrides spec.Overrides, options repro.Options) (v versionVerdict, err error) {
	recipe, err := repro.Load(id, overrides)
	if err != nil {
		v.ID, v.Flink, v.Kafka = id, overrides.Flink, overrides.Kafka
		v.Verdict, v.Detail = "impossible", err.Error()
		return v, nil
	}
	pair := fmt.Sprintf("Flink %s with Kafka %s", recipe.Lab.Flink.Version, recipe.Lab.Kafka.Version)
	err = progress.Phase(ctx, pair, func() (err error) {
		v.Outcome, err = repro.Run(progress.Silent(ctx), host, recipe, options)
		if errors.Is(err, repro.ErrAbsent) {
			v.Verdict, v.Detail = "absent", "records flow in spite of the change"
			return nil
		}
		v.Verdict, v.Detail = "appears", "the fix works"
		return err
	})
	if err != nil {
		v.Verdict, v.Detail = "failed", err.Error()
		return v, fmt.Errorf("%s: %w", pair, err)
	}
	return v, nil
}
