package flink

import (
	"context"
	"errors"
	"net/http"
	"time"

	"flinklab/lab/internal/wait"
)

// Output receives what a SELECT, SHOW, DESCRIBE or EXPLAIN returns. Other
// statements return nothing. Any field may be nil.
type Output struct {
	// Columns is called once, before the rows.
	Columns func([]string)
	// Row returns false when it wants no more rows.
	Row func(Row) bool
	// Job is called as soon as the statement has submitted a job.
	Job func(id string)
	// Limit, unless 0, is how long rows are read before the query ends with ErrTimeout. Planning does not count.
	Limit time.Duration
}

// ErrTimeout says that a query was still running at its Output's Limit.
var ErrTimeout = errors.New("the query is still running")

// Result says which job a statement started.
type Result struct {
	// JobID is the job that the statement submitted, if any. It is set on failure too.
	JobID string
	// Streaming is true if that job is still running.
	Streaming bool
}

// Execute runs one statement. A streaming INSERT returns once all its tasks
// run, and a bounded one when it has finished. A query returns when its rows
// end or out wants no more. If the statement fails or ctx ends, its job is cancelled.
func (s *Session) Execute(ctx context.Context, statement string, out Output) (Result, error) {
	if ctx.Err() != nil {
		return Result{}, context.Cause(ctx)
	}
	op, err := s.beginWithCasts(ctx, statement)
	if op == nil {
		return Result{}, err
	}
	streaming := false
	if err == nil {
		streaming, err = s.follow(ctx, op, out)
	}
	op.close(ctx, streaming)
	return Result{JobID: op.jobID, Streaming: streaming}, err
}

// begin submits a statement as it is, and reads its first page.
// The caller must close the operation if it is not nil, even after an error.
func (s *Session) begin(ctx context.Context, statement string) (*operation, error) {
	op, err := s.submit(ctx, statement)
	if err != nil {
		return nil, err
	}
	return op, op.firstPage(ctx)
}

func (s *Session) submit(ctx context.Context, statement string) (*operation, error) {
	// An interrupted request could leave a job that nobody knows of.
	ctx, cancel := wait.CleanupContext(ctx, cleanupLimit)
	defer cancel()
	var reply struct{ OperationHandle string }
	body := map[string]string{"statement": statement}
	if err := s.api.call(ctx, http.MethodPost, s.path+"/statements", body, &reply); err != nil {
		return nil, err
	}
	return &operation{session: s, path: s.path + "/operations/" + reply.OperationHandle, format: asJSON}, nil
}

func (s *Session) follow(ctx context.Context, op *operation, out Output) (streaming bool, err error) {
	if op.jobID != "" && out.Job != nil {
		out.Job(op.jobID)
	}
	switch {
	case op.jobID != "" && !op.first.IsQueryResult:
		return s.awaitInsert(ctx, op)
	case op.first.ResultKind == "SUCCESS":
		return false, nil
	}
	return false, op.deliver(ctx, out)
}

func (s *Session) awaitInsert(ctx context.Context, op *operation) (streaming bool, err error) {
	// Read the plan while the tasks deploy, when that costs no extra time.
	var bounded, known bool
	err = s.cluster.awaitRunning(ctx, op.jobID, func(ctx context.Context) {
		if !known {
			bounded, known = s.bounded(ctx, op.jobID)
		}
	})
	if err == nil && !known {
		bounded, err = s.awaitPlan(ctx, op.jobID)
	}
	if err != nil || !bounded {
		return err == nil, err
	}
	return false, s.cluster.awaitFinished(ctx, op.jobID)
}

// awaitPlan retries, because the jobmanager may have cached the job before it had a plan.
func (s *Session) awaitPlan(ctx context.Context, jobID string) (bounded bool, err error) {
	err = wait.For(ctx, "the job's plan", requestLimit, func(ctx context.Context) error {
		var known bool
		bounded, known = s.bounded(ctx, jobID)
		if !known {
			return errNoPlan
		}
		return nil
	})
	return bounded, err
}
