package flink

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/wait"
)

// healthInterval is how often the job behind a silent query is looked at.
const healthInterval = 250 * time.Millisecond

var errNoRows = errors.New("no rows yet")

// operation is a statement that the gateway is working on.
type operation struct {
	session *Session
	path    string
	// token numbers the next page.
	token int
	// planned is set once the gateway has said what became of the statement.
	planned bool
	jobID   string
}

// page is a part of a result. One without rows is not the end: only EOS is.
type page struct {
	ResultType    string
	ResultKind    string
	IsQueryResult bool
	JobID         string
	Results       struct {
		Columns []column
		Data    []struct {
			Kind   string
			Fields []json.RawMessage
		}
	}
}

func (op *operation) fetch(ctx context.Context) (*page, error) {
	var p page
	if err := op.session.api.get(ctx, fmt.Sprintf("%s/result/%d?rowFormat=JSON", op.path, op.token), &p); err != nil {
		return nil, err
	}
	if p.ResultType != "NOT_READY" {
		op.token++
	}
	return &p, nil
}

// firstPage waits until the statement has been planned and carried out or submitted.
func (op *operation) firstPage(ctx context.Context) (first *page, err error) {
	err = wait.For(ctx, "the statement", noLimit, func(ctx context.Context) error {
		p, err := op.fetch(ctx)
		if err != nil {
			op.planned = ctx.Err() == nil
			return wait.Stop(err)
		}
		if p.ResultType == "NOT_READY" {
			return errNoRows
		}
		first, op.jobID, op.planned = p, p.JobID, true
		return nil
	})
	return first, err
}

// deliver hands the rows of p and of all later pages to out.
func (op *operation) deliver(ctx context.Context, p *page, out Output) (err error) {
	columns := p.Results.Columns
	if out.Columns != nil {
		out.Columns(columnNames(columns))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, cmp.Or(out.Limit, noLimit), ErrTimeUp)
	defer cancel()
	job := op.session.cluster.track(op.jobID, restartLoop-1)
	for {
		for _, data := range p.Results.Data {
			if out.Row != nil && !out.Row(newRow(data.Kind, data.Fields, columns)) {
				return nil
			}
		}
		if p.ResultType == "EOS" {
			return op.outcome(ctx, job, nil)
		}
		if p, err = op.nextRows(ctx, job, out.Idle); err != nil {
			return err
		}
	}
}

// nextRows waits for a page with rows, or the last. The gateway says nothing
// of a job that restarts forever, so the jobmanager is asked as well.
func (op *operation) nextRows(ctx context.Context, job *tracker, idle func()) (next *page, err error) {
	err = wait.For(ctx, "rows", noLimit, func(ctx context.Context) error {
		p, err := op.fetch(ctx)
		if err != nil {
			return wait.Stop(op.outcome(ctx, job, err))
		}
		if len(p.Results.Data) > 0 || p.ResultType == "EOS" {
			next = p
			return nil
		}
		if idle != nil {
			idle()
		}
		if op.jobID != "" && time.Since(job.lastListed) > healthInterval {
			if _, err := job.poll(ctx); err != nil {
				return err
			}
		}
		return errNoRows
	})
	return next, err
}

// outcome prefers the jobmanager's account of how a query ended to the
// gateway's, which lacks where an exception was thrown.
func (op *operation) outcome(ctx context.Context, job *tracker, gateway error) error {
	if op.jobID == "" {
		return gateway
	}
	state, found, _ := job.cluster.Job(ctx, op.jobID)
	if found && state.State == Canceled {
		return problem.Failure("the query's job was cancelled")
	}
	if found && state.State == Failed {
		if failure := job.cluster.LastFailure(ctx, state); failure != nil {
			return failure.Problem()
		}
	}
	return gateway
}

// close frees the operation and, unless keepJob is set, cancels its job.
// Errors are dropped: they would only hide the statement's own outcome.
func (op *operation) close(ctx context.Context, keepJob bool) {
	ctx, cancel := wait.Tidying(ctx, tidyLimit)
	defer cancel()
	if !op.planned {
		_, _ = op.firstPage(ctx) // it may be about to submit a job
	}
	if op.jobID != "" && !keepJob {
		_ = op.session.cluster.Cancel(ctx, op.jobID)
	}
	_ = op.session.api.call(ctx, http.MethodDelete, op.path+"/close", nil, nil)
}
