package runner

import (
	"context"
	"errors"
	"sync"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/wait"
)

// queryStartLimit is how long planning and deploying a query may take.
const queryStartLimit = 3 * time.Minute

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
	q.appendOnly = sync.OnceValue(func() bool {
		return step.Changelog || flink.OnlyInserts(ctx, q.session.Unrecorded, q.statement.Text)
	})
	running, stop := context.WithCancel(ctx)
	var done sync.WaitGroup
	done.Go(func() { q.execute(running) })
	defer done.Wait()
	defer stop()
	if err := wait.For(ctx, "the query's job to run", queryStartLimit, q.started); err != nil {
		return located(q.statement, err)
	}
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
		err = errors.Join(err, q.run.cancelIDs(ctx, result.JobID)) // an INSERT, which has no rows
	}
	q.turn.Lock()
	defer q.turn.Unlock()
	q.ended, q.err = true, located(q.statement, err)
}

// started is a probe. Until it succeeds, a lack of rows proves nothing, and costs none of the step's time.
func (q *query) started(ctx context.Context) error {
	q.turn.Lock()
	jobID, answered := q.jobID, q.ended || len(q.rows.rows) > 0
	q.turn.Unlock()
	if answered {
		return nil
	}
	if jobID == "" {
		return errors.New("it is being planned")
	}
	state, _, err := q.run.cluster.Job(ctx, jobID)
	if err != nil || state.Working() {
		return err
	}
	return state.Progress()
}

func (q *query) read(ctx context.Context) (now reading, err error) {
	q.turn.Lock()
	now.arrived, now.ended, err = q.changed, q.ended, q.err
	if q.changed && err == nil {
		q.comparison, err = q.rows.compare(ctx)
	}
	q.changed = false
	q.turn.Unlock()
	if err != nil {
		return now, err
	}
	now.matched = q.comparison.Matched()
	now.hopeless = q.comparison.Hopeless() && (now.ended || q.appendOnly())
	return now, nil
}

// flush takes a checkpoint of a query that has them on: Flink shows its rows only after one.
func (q *query) flush(ctx context.Context, within time.Duration) (bool, error) {
	q.turn.Lock()
	jobID := q.jobID
	q.turn.Unlock()
	if jobID == "" {
		return false, nil
	}
	if c, _ := q.run.cluster.Checkpointing(ctx, jobID); !c.On {
		return false, nil
	}
	return true, q.run.checkpointJob(ctx, jobID, within)
}

func (q *query) diff(ctx context.Context) (records.Diff, error) { return q.comparison.Diff(ctx) }
