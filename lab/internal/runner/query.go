package runner

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
)

// query is the feed of a query step. Its statement runs in a goroutine of its own.
type query struct {
	run       *Attached
	step      *spec.Query
	session   *stack.SQL
	statement spec.Statement

	turn  sync.Mutex
	jobID string
	rows  rowSet
	// changed is set by each row, and cleared by read.
	changed, ended bool
	err            error

	comparison *records.Comparison
	// started says that the job has run, before which no rows prove nothing.
	started bool
	// appendOnly tells whether the query never takes a row back. It asks Flink once.
	appendOnly func() bool
}

func (r *Attached) query(ctx context.Context, step *spec.Query) (err error) {
	statements := step.SQL.Statements
	q := &query{run: r, step: step, statement: statements[len(statements)-1], rows: rowSet{step: step}, changed: true}
	for _, statement := range statements[:len(statements)-1] {
		if err := r.execute(ctx, statement, flink.Output{}); err != nil {
			return err
		}
	}
	if q.session, err = r.announce(ctx, q.statement); err != nil {
		return err
	}
	q.appendOnly = sync.OnceValue(func() bool { return step.Changelog || q.onlyInserts(ctx) })
	running, stop := context.WithCancel(ctx)
	var done sync.WaitGroup
	done.Go(func() { q.execute(running) })
	defer done.Wait()
	defer stop()
	err = compare(ctx, "the query's rows", q, patience{step.Within, step.Settle})
	if _, differs := errors.AsType[*mismatch](err); differs {
		return located(q.statement, err)
	}
	return err
}

func (q *query) execute(ctx context.Context) {
	result, err := q.session.Unrecorded(ctx, q.statement.Text, flink.Output{
		Job: func(id string) {
			q.turn.Lock()
			defer q.turn.Unlock()
			q.jobID = id
		},
		Row: func(row flink.Row) bool {
			q.turn.Lock()
			defer q.turn.Unlock()
			q.changed = true
			return q.rows.apply(row)
		},
	})
	if result.Streaming {
		err = errors.Join(err, q.run.cancelAll(ctx, []string{result.JobID})) // an INSERT, which has no rows
	}
	q.turn.Lock()
	defer q.turn.Unlock()
	q.ended, q.err = true, located(q.statement, err)
}

func (q *query) read(ctx context.Context) (now reading, err error) {
	q.turn.Lock()
	now.arrived, now.ended, err = q.changed, q.ended, q.err
	if q.changed && err == nil {
		q.comparison, err = q.rows.compare(ctx)
	}
	jobID, hasRows := q.jobID, len(q.rows.rows) > 0
	q.changed = false
	q.turn.Unlock()
	if err != nil {
		return now, err
	}
	if q.started = q.started || hasRows || now.ended; !q.started && jobID != "" && q.comparison.Matched() {
		state, _, _ := q.run.cluster.Job(ctx, jobID)
		q.started = state.Working()
	}
	now.matched = q.started && q.comparison.Matched()
	now.hopeless = q.comparison.Hopeless() && (now.ended || q.appendOnly())
	return now, nil
}

// onlyInserts reads the changelog mode of the top node of the query's plan.
func (q *query) onlyInserts(ctx context.Context) bool {
	var plan string
	_, _ = q.session.Unrecorded(ctx, "EXPLAIN CHANGELOG_MODE "+q.statement.Text, flink.Output{Row: func(row flink.Row) bool {
		plan = string(row.Fields[0])
		return false
	}}) // with no plan, the query gets all of its time
	_, mode, _ := strings.Cut(plan, "changelogMode=[")
	return strings.HasPrefix(mode, "I]")
}

// flush takes a checkpoint of a query that has them on: Flink shows its rows only after one.
func (q *query) flush(ctx context.Context, within time.Duration) (bool, error) {
	q.turn.Lock()
	jobID := q.jobID
	q.turn.Unlock()
	if jobID == "" {
		return false, nil
	}
	if on, _ := q.run.cluster.Checkpointing(ctx, jobID); !on {
		return false, nil
	}
	return true, q.run.checkpointJob(ctx, jobID, within)
}

func (q *query) diff(ctx context.Context) (records.Diff, error) { return q.comparison.Diff(ctx) }
