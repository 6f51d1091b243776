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

const (
	// healthInterval is how often a query's job is checked while it returns no rows.
	healthInterval = 250 * time.Millisecond
	// cancelDelay limits the wait for an unwanted query to start, so that it can be cancelled safely.
	cancelDelay = 8 * time.Second
)

// The gateway's row formats.
const (
	asJSON = "JSON"
	asText = "PLAIN_TEXT"
)

var errNoRows = errors.New("no rows yet")

// operation is a statement that the gateway is working on.
type operation struct {
	session *Session
	path    string
	// token numbers the next page.
	token int
	// planned is set once the gateway has said whether the statement succeeded.
	planned bool
	jobID   string
	// format is the row format that pages are asked for in.
	format string
	first  *page
	schema *schema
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
	err := op.session.api.get(ctx, fmt.Sprintf("%s/result/%d?rowFormat=%s", op.path, op.token, op.format), &p)
	if unwritable(err) && op.format == asJSON {
		op.format = asText
		return op.fetch(ctx)
	}
	if err != nil {
		return nil, err
	}
	if p.ResultType != "NOT_READY" {
		op.token++
	}
	return &p, nil
}

// firstPage waits until the statement has been planned and castExpressions out or submitted.
func (op *operation) firstPage(ctx context.Context) error {
	return wait.For(ctx, "the statement", noLimit, func(ctx context.Context) error {
		p, err := op.fetch(ctx)
		if err != nil {
			op.planned = ctx.Err() == nil
			return wait.Stop(err)
		}
		if p.ResultType == "NOT_READY" {
			return errNoRows
		}
		op.first, op.jobID, op.planned = p, p.JobID, true
		op.schema = &schema{columns: p.Results.Columns}
		return nil
	})
}

// deliver passes the rows of all pages to out.
func (op *operation) deliver(ctx context.Context, out Output) (err error) {
	restore, err := op.readInstantsInUTC(ctx)
	defer func() {
		if failed := restore(); failed != nil {
			err = errors.Join(err, failed)
		}
	}()
	if err != nil {
		return err
	}
	if out.Columns != nil {
		out.Columns(op.schema.names())
	}
	ctx, cancel := context.WithTimeoutCause(ctx, cmp.Or(out.Limit, noLimit), ErrTimeout)
	defer cancel()
	job := op.session.cluster.track(op.jobID, restartLoop-1)
	for p := op.first; ; {
		for _, data := range p.Results.Data {
			if out.Row != nil && !out.Row(op.schema.row(data.Kind, data.Fields, op.format)) {
				return nil
			}
		}
		if p.ResultType == "EOS" {
			return op.outcome(ctx, job, nil)
		}
		if p, err = op.nextRows(ctx, job); err != nil {
			return err
		}
	}
}

// nextRows waits for a page with rows, or the last. The gateway says nothing
// of a job that restarts forever, so the jobmanager is asked as well.
func (op *operation) nextRows(ctx context.Context, job *tracker) (next *page, err error) {
	err = wait.For(ctx, "rows", noLimit, func(ctx context.Context) error {
		p, err := op.fetch(ctx)
		if err != nil {
			return wait.Stop(op.outcome(ctx, job, err))
		}
		if len(p.Results.Data) > 0 || p.ResultType == "EOS" {
			next = p
			return nil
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

// outcome returns the error that a query ended with. It prefers the jobmanager's error
// to the gateway's, which does not say where an exception was thrown.
func (op *operation) outcome(ctx context.Context, job *tracker, gatewayErr error) error {
	if op.jobID == "" {
		return gatewayErr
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
	return gatewayErr
}

// close frees the operation and, unless keepJob is set, cancels its job.
// Errors are dropped: they would only hide the statement's own outcome.
func (op *operation) close(ctx context.Context, keepJob bool) {
	ctx, cancel := wait.CleanupContext(ctx, cleanupLimit)
	defer cancel()
	if !op.planned {
		_ = op.firstPage(ctx) // it may be about to submit a job
	}
	if op.jobID != "" && !keepJob {
		if op.first != nil && op.first.IsQueryResult {
			op.awaitDeployment(ctx, cancelDelay)
		}
		_ = op.session.cluster.Cancel(ctx, op.jobID)
	}
	_ = op.session.api.call(ctx, http.MethodDelete, op.path+"/close", nil, nil)
}
