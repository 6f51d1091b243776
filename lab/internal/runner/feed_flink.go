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

// flinkQuery is the feed of a query step that runs in Flink. Its statement runs in a goroutine of its own.
type flinkQuery struct {
	run       *Attached
	step      *Query
	session   *stack.SQL
	statement Statement

	mu    sync.Mutex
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

func (q *flinkQuery) execute(ctx context.Context) {
	result, err := q.session.Unrecorded(ctx, q.statement.Text, flink.Output{
		Job: func(id string) {
			q.mu.Lock()
			defer q.mu.Unlock()
			q.jobID = id
		},
		Row: func(row flink.Row) bool {
			q.mu.Lock()
			defer q.mu.Unlock()
			q.changed, q.received = true, q.received+1
			return q.rows.apply(row)
		},
	})
	if result.Streaming {
		err = errors.Join(err, q.run.jobs.cancelIDs(ctx, result.JobID)) // an INSERT, which has no rows
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.ended, q.err = true, located(q.statement, err)
}

// started is a probe. Until it succeeds, a lack of rows proves nothing, and costs none of the step's time.
func (q *flinkQuery) started(ctx context.Context) error {
	q.mu.Lock()
	jobID, answered := q.jobID, q.ended || q.jobID != "" && q.received > 0
	q.mu.Unlock()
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
func (q *flinkQuery) releaseRows(ctx context.Context) {
	q.mu.Lock()
	id := q.jobID
	q.mu.Unlock()
	if id == "" {
		return
	}
	_ = wait.Watch(ctx, releaseInterval, func(ctx context.Context) error {
		checkpointing, err := q.run.cluster.Snapshots().Checkpointing(ctx, id)
		if err == nil && !checkpointing.On {
			return errors.New("its rows need no checkpoint")
		}
		_ = q.run.cluster.Snapshots().Checkpoint(ctx, id) // the wait for the rows reports any trouble
		return nil
	})
}

func (q *flinkQuery) read(ctx context.Context) (now reading, err error) {
	q.mu.Lock()
	now.arrived, now.ended, err = q.changed, q.ended, q.err
	if q.changed && err == nil {
		q.comparison, err = q.rows.compare(ctx)
	}
	q.changed = false
	q.mu.Unlock()
	if err != nil {
		return now, err
	}
	now.matched = q.comparison.Matched()
	now.cannotMatch = q.comparison.CannotMatch() && (now.ended || q.appendOnly())
	return now, nil
}

// rest waits for the query's own job too, and for its rows to arrive.
func (q *flinkQuery) rest(ctx context.Context) (outcome pipeline.Outcome, err error) {
	if q.job == nil && !q.hasEnded() {
		if q.job, err = q.follow(ctx); err != nil {
			return outcome, err
		}
	}
	if q.job != nil {
		goal := pipeline.Goal{Query: q.job, Within: q.step.Within, Settle: q.step.Settle}
		if outcome, err = q.run.waits.rest(ctx, goal); err == nil && !q.job.Finished() {
			return outcome, nil
		} else if _, late := errors.AsType[*pipeline.Unfinished](err); late {
			return outcome, err
		}
	}
	// How the statement itself ends says most, if it does end.
	limit := q.step.Within
	if err != nil {
		limit = lateRecordWait
	}
	waitErr := wait.For(ctx, "the query's last rows", limit, func(context.Context) error {
		if !q.hasEnded() {
			return errors.New("the SQL gateway has not sent them")
		}
		return nil
	})
	return outcome, cmp.Or(err, waitErr)
}

func (q *flinkQuery) follow(ctx context.Context) (*pipeline.Job, error) {
	q.mu.Lock()
	id := q.jobID
	q.mu.Unlock()
	plan, err := q.session.Plan(ctx, id)
	if err != nil {
		return nil, err
	}
	job := &pipeline.Job{ID: id, Plan: plan, Rows: func() int {
		q.mu.Lock()
		defer q.mu.Unlock()
		return q.received
	}}
	state, _, err := q.run.cluster.Job(ctx, id)
	job.Started(state)
	return job, err
}

func (q *flinkQuery) hasEnded() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.ended
}

// commit has nothing to do: no transaction holds a query's rows back.
func (*flinkQuery) commit(context.Context, bool) error { return nil }

func (q *flinkQuery) diff(ctx context.Context) (records.Diff, error) { return q.comparison.Diff(ctx) }
