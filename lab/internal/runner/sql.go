package runner

import (
	"context"
	"errors"
	"strings"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/quote"
	"flinklab/lab/internal/versions"
	"flinklab/lab/internal/wait"
)

const (
	// maxOutput is how much of what a step prints is kept, in bytes.
	maxOutput = 64 << 10
	// endlessQuery is how long a query in a sql step may run. Nothing else would end one of a topic.
	endlessQuery = DefaultWithin
)

func (r *Attached) sql(ctx context.Context, step *SQL) error {
	return r.fromSavepoint(ctx, step, func(statement Statement) error {
		err := r.execute(ctx, statement, flink.Output{Row: r.keepRow, Limit: endlessQuery})
		if errors.Is(err, flink.ErrTimeUp) {
			return problem.Failure("%w after %s", err, endlessQuery).Try("Check a stream's rows with a query step.")
		}
		return err
	})
}

// fromSavepoint hands each of a step's statements to run, with the step's savepoint in force.
func (r *Attached) fromSavepoint(ctx context.Context, step *SQL, run func(Statement) error) error {
	if step.From != "" {
		key := "'execution.savepoint.path'"
		if versions.AtLeast(r.lab.Spec.Flink.Version, "1.20") {
			key = "'execution.state-recovery.path'"
		}
		location, err := r.savepointLocation(step.From)
		if err != nil {
			return err
		}
		if err := r.execute(ctx, Statement{Text: "SET " + key + " = " + quote.SQL(location)}, flink.Output{}); err != nil {
			return err
		}
		defer func() {
			ctx, cancel := wait.Tidying(ctx, tidyLimit)
			defer cancel()
			_ = r.execute(ctx, Statement{Text: "RESET " + key}, flink.Output{}) // fails only with the whole session
		}()
	}
	for _, statement := range step.Statements {
		if err := run(statement); err != nil {
			return err
		}
	}
	return nil
}

func (r *Attached) keepRow(row flink.Row) bool {
	if len(r.step.Output) < maxOutput {
		r.step.Output += strings.Join(row.Cells(), "\t") + "\n"
	}
	return true
}
