package runner

import (
	"context"
	"fmt"
	"strings"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
)

// execute runs one statement, shows it in the step's result, and takes charge of its job.
func (r *Attached) execute(ctx context.Context, statement Statement, out flink.Output) error {
	session, err := r.announce(ctx, statement)
	if err != nil {
		return err
	}
	hasRows := false
	out.Columns = func([]string) { hasRows = true }
	send := session.Execute
	if r.jobs.shared {
		send = session.Unrecorded // the run leaves nothing in the lab for an export to replay
	}
	result, err := send(ctx, statement.Text, out)
	switch {
	case result.Streaming:
		plan, _ := session.Plan(ctx, result.JobID) // without it, the job is followed as a jar's is
		if plan != nil && strings.Contains(statement.Text, "/*+") {
			plan.ForgetSinks() // a plan does not show the options that a hint gives a sink
		}
		r.jobs.adopt(ctx, result.JobID, plan)
	case err == nil && result.JobID == "" && !hasRows:
		r.definitions = append(r.definitions, statement.Text)
	}
	return located(statement, err)
}

// announce adds a statement to the step's result, and returns the session to run it in.
func (r *Attached) announce(ctx context.Context, statement Statement) (*stack.SQL, error) {
	session, err := r.openSession(ctx)
	if err != nil {
		return nil, err
	}
	expanded, err := session.Expand(statement.Text)
	r.step.SQL, r.statements = append(r.step.SQL, expanded), append(r.statements, statement.Text)
	return session, err
}

func located(statement Statement, err error) error {
	if err == nil || statement.At.File == "" {
		return err
	}
	return fmt.Errorf("%s: %w", statement.At, err)
}

func (r *Attached) openSession(ctx context.Context) (*stack.SQL, error) {
	if r.session != nil {
		return r.session, nil
	}
	session, err := r.lab.OpenSQL(ctx)
	if err != nil {
		return nil, err
	}
	r.session = session
	for _, definition := range r.definitions {
		if _, err := session.Unrecorded(ctx, definition, flink.Output{}); err != nil {
			r.closeSession(ctx)
			return nil, fmt.Errorf("define the tables again after sql-client restarted: %w", err)
		}
	}
	return session, nil
}

func (r *Attached) closeSession(ctx context.Context) {
	if r.session != nil {
		if r.faults.outOfReach(spec.SQLClient) {
			go func(session *stack.SQL) { _ = session.Close(ctx) }(r.session) // a frozen gateway would hold the caller up
		} else {
			_ = r.session.Close(ctx) // at worst it expires
		}
	}
	r.session = nil
}
