package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/repro"
	"flinklab/lab/internal/stack"
)

// versionVerdict is the outcome on one pair of versions.
type versionVerdict struct {
	repro.Outcome
	// Verdict is "appears", "absent", "impossible" or "failed".
	Verdict string `json:"verdict"`
	Detail  string `json:"detail"`
}

func reproOnVersions(ctx context.Context, w io.Writer, id string, pairs []labfile.Overrides, flags reproFlags) error {
	if flags.options.Stay || flags.logs != "" {
		return problem.Input("--stay and --logs need one version of Flink and one of Kafka")
	}
	if _, err := repro.Load(id, labfile.Overrides{}); err != nil {
		return err
	}
	host, err := stack.Open(ctx)
	if err != nil {
		return err
	}
	var verdicts []versionVerdict
	var failures []error
	for _, overrides := range pairs {
		verdict, err := reproVerdict(ctx, host, id, overrides, flags.options)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		verdicts, failures = append(verdicts, verdict), append(failures, err)
	}
	if flags.json {
		return errors.Join(append(failures, writeJSON(w, verdicts))...)
	}
	return errors.Join(append(failures, printVerdicts(w, verdicts))...)
}

// reproVerdict returns an error only if it stays unknown whether the versions have the error and its fix.
func reproVerdict(
	ctx context.Context, host *stack.Host, id string, overrides labfile.Overrides, options repro.Options,
) (v versionVerdict, err error) {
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

func printVerdicts(w io.Writer, verdicts []versionVerdict) error {
	rows := [][]string{{"FLINK", "KAFKA", "ERROR", ""}}
	var notices []string
	for _, v := range verdicts {
		detail, _, _ := strings.Cut(v.Detail, "\n")
		rows = append(rows, []string{v.Flink, v.Kafka, v.Verdict, detail})
		if len(v.Shortened) > 0 {
			notices = v.Shortened
		}
	}
	err := writeTable(w, rows)
	for _, notice := range notices {
		fmt.Fprintln(w, notice)
	}
	return err
}
