package runner

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/wait"
)

const (
	// queryStartLimit is how long planning and deploying a query may take.
	queryStartLimit = 3 * time.Minute
	releaseInterval = 200 * time.Millisecond
)

// query is the feed of a query step. Its statement runs in a goroutine of its own.
type query struct {
	run       *Attached
	step      *Query
	session   *stack.SQL
	statement Statement

	turn  sync.Mutex
	jobID string
	rows  rowSet
	// received counts the changes.
	received int
	// changed is set by each row, and cleared by read.
	changed, ended bool
	err            error

	// job is nil for a statement that has none, such as SHOW.
	job        *pipeline.Job
	comparison *records.Comparison
	// appendOnly tells whether the query never takes a row back. It asks Flink once.
	appendOnly func() bool
}

func (r *Attached) query(ctx context.Context, step *Query) (err error) {
	statements := step.SQL.Statements
	q := &query{run: r, step: step, statement: statements[len(statements)-1], rows: rowSet{step: step}, changed: true}
	for _, statement := range statements[:len(statements)-1] {
		if err := r.execute(ctx, statement, flink.Output{}); err != nil {
			return err
		}
	}
	// A bounded query sees only what the other jobs have written by the time that it starts.
	before, err := r.rest(ctx, pipeline.Goal{AnyOutput: true, Within: step.Within, Settle: step.Settle})
	if err != nil {
		return err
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
	done.Go(func() { q.releaseRows(running) })
	outcome, err := compare(ctx, "the query's rows", q, patience{step.Within, step.Settle})
	if outcome.Notes = append(before.Notes, outcome.Notes...); q.hasEnded() {
		outcome.Doubts = before.Doubts
	}
	r.noteOutcome(outcome, step.Settle, err)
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
			q.changed, q.received = true, q.received+1
			return q.rows.apply(row)
		},
	})
	if result.Streaming {
		err = errors.Join(err, q.run.jobs.cancelIDs(ctx, result.JobID)) // an INSERT, which has no rows
	}
	q.turn.Lock()
	defer q.turn.Unlock()
	q.ended, q.err = true, located(q.statement, err)
}

// started is a probe. Until it succeeds, a lack of rows proves nothing, and costs none of the step's time.
func (q *query) started(ctx context.Context) error {
	q.turn.Lock()
	jobID, answered := q.jobID, q.ended || q.jobID != "" && q.received > 0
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

// releaseRows takes checkpoints of a query that has them on, until ctx ends. Flink shows a row only after a
// checkpoint that follows its delivery to the gateway, so one checkpoint may come too early.
func (q *query) releaseRows(ctx context.Context) {
	q.turn.Lock()
	id := q.jobID
	q.turn.Unlock()
	if id == "" {
		return
	}
	_ = wait.Watch(ctx, releaseInterval, func(ctx context.Context) error {
		checkpointing, err := q.run.cluster.Checkpointing(ctx, id)
		if err == nil && !checkpointing.On {
			return errors.New("its rows need no checkpoint")
		}
		_ = q.run.cluster.Checkpoint(ctx, id) // the wait for the rows reports any trouble
		return nil
	})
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

// rest waits for the query's own job too, and for its rows to arrive.
func (q *query) rest(ctx context.Context) (outcome pipeline.Outcome, err error) {
	if q.job == nil && !q.hasEnded() {
		if q.job, err = q.follow(ctx); err != nil {
			return outcome, err
		}
	}
	if q.job != nil {
		goal := pipeline.Goal{Query: q.job, Within: q.step.Within, Settle: q.step.Settle}
		if outcome, err = q.run.rest(ctx, goal); err == nil && !q.job.Finished() {
			return outcome, nil
		} else if _, late := errors.AsType[*pipeline.Unfinished](err); late {
			return outcome, err
		}
	}
	// How the statement itself ends says most, if it does end.
	limit := q.step.Within
	if err != nil {
		limit = stragglers
	}
	return outcome, cmp.Or(err, wait.For(ctx, "the query's last rows", limit, func(context.Context) error {
		if !q.hasEnded() {
			return errors.New("the SQL gateway has not sent them")
		}
		return nil
	}))
}

func (q *query) follow(ctx context.Context) (*pipeline.Job, error) {
	q.turn.Lock()
	id := q.jobID
	q.turn.Unlock()
	plan, err := q.session.Plan(ctx, id)
	if err != nil {
		return nil, err
	}
	job := &pipeline.Job{ID: id, Plan: plan, Rows: func() int {
		q.turn.Lock()
		defer q.turn.Unlock()
		return q.received
	}}
	state, _, err := q.run.cluster.Job(ctx, id)
	job.Started(state)
	return job, err
}

func (q *query) hasEnded() bool {
	q.turn.Lock()
	defer q.turn.Unlock()
	return q.ended
}

// commit has nothing to do: no transaction holds a query's rows back.
func (*query) commit(context.Context, bool) error { return nil }

func (q *query) diff(ctx context.Context) (records.Diff, error) { return q.comparison.Diff(ctx) }
