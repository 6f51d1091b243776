package runner

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/stack"
)

// sqlInDatabase runs a step's SQL in a service. The jobs finish with their input first,
// so that the records of earlier steps meet the rows as they were.
func (r *Attached) sqlInDatabase(ctx context.Context, step *SQL) error {
	outcome, err := r.rest(ctx, pipeline.Goal{AnyOutput: true, Within: r.longestWithin, Settle: DefaultSettle})
	r.noteOutcome(pipeline.Outcome{Notes: outcome.Notes}, 0, err)
	if err != nil {
		return err
	}
	return r.runInDatabase(ctx, step)
}

func (r *Attached) runInDatabase(ctx context.Context, step *SQL) error {
	database, err := r.lab.Database(step.Service)
	if err != nil {
		return err
	}
	script := step.Statements[0]
	r.step.SQL = append(r.step.SQL, strings.TrimRight(script.Text, "; \t\r\n"))
	return located(script, r.runProgram(ctx, nil, func(ctx context.Context, out *printed) error {
		return database.Run(ctx, script.Text, out)
	}))
}

// databaseQuery is the feed of a query step with a service. Each read runs the query anew.
type databaseQuery struct {
	run      *Attached
	step     *Query
	database stack.Database
	// rested is set once the jobs have been waited for. Before that the rows would prove nothing.
	rested     atomic.Bool
	rows       [][]byte
	comparison *records.Comparison
}

func (r *Attached) queryInDatabase(ctx context.Context, step *Query) error {
	database, err := r.lab.Database(step.Service)
	if err != nil {
		return err
	}
	statement := step.SQL.Statements[0]
	r.step.SQL = append(r.step.SQL, strings.TrimRight(statement.Text, "; \t\r\n"))
	q := &databaseQuery{run: r, step: step, database: database}
	outcome, err := compare(ctx, "the query's rows", q, patience{step.Within, step.Settle})
	r.noteOutcome(outcome, step.Settle, err)
	return located(statement, err)
}

func (q *databaseQuery) rest(ctx context.Context) (pipeline.Outcome, error) {
	defer q.rested.Store(true)
	return q.run.rest(ctx, pipeline.Goal{AnyOutput: true, Within: q.step.Within, Settle: q.step.Settle})
}

func (q *databaseQuery) read(ctx context.Context) (now reading, err error) {
	if !q.rested.Load() {
		return now, nil
	}
	late := problem.Failure("%s has not answered the query within %s", q.step.Service, q.step.Within)
	ctx, cancel := context.WithTimeoutCause(ctx, q.step.Within, late)
	defer cancel()
	rows, err := q.database.Query(ctx, q.step.SQL.Statements[0].Text)
	if err != nil {
		return now, cmp.Or(context.Cause(ctx), err)
	}
	now.arrived, q.rows = !slices.EqualFunc(rows, q.rows, bytes.Equal), rows
	if q.comparison, err = (&rowSet{step: q.step, rows: rows}).compare(ctx); err != nil {
		return now, err
	}
	now.matched = q.comparison.Matched()
	return now, nil
}

// commit has nothing to do: the checkpoint of the wait has the jobs write what they hold.
func (*databaseQuery) commit(context.Context, bool) error { return nil }

func (q *databaseQuery) diff(ctx context.Context) (records.Diff, error) {
	return q.comparison.Diff(ctx)
}
