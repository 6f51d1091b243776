package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/quote"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/versions"
)

const (
	// maxOutput is how much of what a step prints is kept, in bytes.
	maxOutput = 64 << 10
	// endlessQuery is how long a SELECT in a sql step may run.
	endlessQuery = spec.DefaultWithin
)

func (r *Attached) sql(ctx context.Context, step *spec.SQL) error {
	return r.fromSavepoint(ctx, step, func(statement spec.Statement) error {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		// Nothing else would end a SELECT of a topic.
		if word := keyword(statement.Text); word == "SELECT" || word == "WITH" {
			ctx, stop = context.WithTimeoutCause(ctx, endlessQuery,
				problem.Failure("the query is still running after %s", endlessQuery).Try("Check a stream's rows with a query step."))
			defer stop()
		}
		return r.execute(ctx, statement, flink.Output{Row: r.keepRow})
	})
}

// fromSavepoint hands each of a step's statements to run, with the step's savepoint in force.
func (r *Attached) fromSavepoint(ctx context.Context, step *spec.SQL, run func(spec.Statement) error) error {
	if step.From != "" {
		key := "'execution.savepoint.path'"
		if versions.AtLeast(r.lab.Spec.Flink.Version, "1.20") {
			key = "'execution.state-recovery.path'"
		}
		location, err := r.savepointLocation(step.From)
		if err != nil {
			return err
		}
		if err := r.execute(ctx, spec.Statement{Text: "SET " + key + " = " + quote.SQL(location)}, flink.Output{}); err != nil {
			return err
		}
		defer func() {
			ctx, cancel := tidying(ctx)
			defer cancel()
			_ = r.execute(ctx, spec.Statement{Text: "RESET " + key}, flink.Output{}) // fails only with the whole session
		}()
	}
	for _, statement := range step.Statements {
		if err := run(statement); err != nil {
			return err
		}
	}
	return nil
}

// execute runs one statement, shows it in the step's result, and takes charge of its job.
func (r *Attached) execute(ctx context.Context, statement spec.Statement, out flink.Output) error {
	session, err := r.announce(ctx, statement)
	if err != nil {
		return err
	}
	hasRows := false
	out.Columns = func([]string) { hasRows = true }
	send := session.Execute
	if r.shared {
		send = session.Unrecorded // the run leaves nothing in the lab for an export to replay
	}
	result, err := send(ctx, statement.Text, out)
	switch {
	case result.Streaming:
		r.adopt(result.JobID)
	case err == nil && result.JobID == "" && !hasRows:
		r.definitions = append(r.definitions, statement.Text)
	}
	return located(statement, err)
}

// announce adds a statement to the step's result, and returns the session to run it in.
func (r *Attached) announce(ctx context.Context, statement spec.Statement) (*stack.SQL, error) {
	session, err := r.openSession(ctx)
	if err != nil {
		return nil, err
	}
	expanded, err := session.Expand(statement.Text)
	r.step.SQL = append(r.step.SQL, expanded)
	return session, err
}

func located(statement spec.Statement, err error) error {
	if err == nil || statement.At.File == "" {
		return err
	}
	return fmt.Errorf("%s: %w", statement.At, err)
}

func (r *Attached) keepRow(row flink.Row) bool {
	if len(r.step.Output) < maxOutput {
		fields := make([]string, len(row.Fields))
		for i, field := range row.Fields {
			if fields[i] = string(field); strings.HasPrefix(fields[i], `"`) {
				_ = json.Unmarshal(field, &fields[i]) // it was decoded as JSON once already
			}
		}
		r.step.Output += strings.Join(fields, "\t") + "\n"
	}
	return true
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
		if r.outOfReach(spec.SQLClient) {
			go func(session *stack.SQL) { _ = session.Close(ctx) }(r.session) // a frozen gateway would hold the caller up
		} else {
			_ = r.session.Close(ctx) // at worst it expires
		}
	}
	r.session = nil
}

// ResetSQL forgets the tables and settings of the steps so far.
func (r *Attached) ResetSQL(ctx context.Context) {
	r.closeSession(ctx)
	r.definitions = nil
}
