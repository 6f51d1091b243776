package runner

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/stack"
)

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

func (q *databaseQuery) rest(ctx context.Context) (pipeline.Outcome, error) {
	defer q.rested.Store(true)
	return q.run.waits.rest(ctx, pipeline.Goal{AnyOutput: true, Within: q.step.Within, Settle: q.step.Settle})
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

func compareInDatabase(
	ctx context.Context, r *Attached, step *Query, what string, limits timeouts,
) (pipeline.Outcome, error) {
	database, err := r.lab.Database(step.Service)
	if err != nil {
		return pipeline.Outcome{}, err
	}
	outcome, err := compare(ctx, what, &databaseQuery{run: r, step: step, database: database}, limits)
	return outcome, located(step.SQL.Statements[0], err)
}

// unsureQueries are the last queries in a database that passed while a job may still have held rows back,
// as when a later fault ruled out a checkpoint. The last check takes a checkpoint, and runs them again.
type unsureQueries struct {
	steps []*Query
	// superseded says that the lab was disturbed since, so a further query states what the rows are now.
	superseded bool
}

func (u *unsureQueries) add(step *Query, unsure bool) {
	if u.superseded {
		*u = unsureQueries{}
	}
	if unsure {
		u.steps = append(u.steps, step)
	}
}

// before is called for each step. After new input, the rows may rightly change.
func (u *unsureQueries) before(next traits) {
	if next.givesInput {
		u.steps = nil
	}
	u.superseded = u.superseded || next.alters
}

func (u *unsureQueries) checkAgain(ctx context.Context, r *Attached) error {
	for _, step := range u.steps {
		if r.faults.outOfReach(step.Service) {
			r.step.note("%s is left broken, so its rows are not checked once more.", step.Service)
			continue
		}
		// The rows have matched before, so there is little to wait for once the jobs have finished.
		what := "the rows changed after this query had passed"
		if _, err := compareInDatabase(ctx, r, step, what, timeouts{within: time.Second}); err != nil {
			return err
		}
	}
	return nil
}
