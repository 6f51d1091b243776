package runner

import (
	"context"
	"fmt"
	"strings"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
)

// sqlSession is the steps' session at the SQL gateway. It opens on first use, and again after a restart.
type sqlSession struct {
	lab    *stack.Lab
	jobs   *jobSet
	faults *faults
	step   *currentStep

	session *stack.SQL
	// statements holds all that were sent, and definitions those that a new session needs
	// to go on where the last one ended.
	statements, definitions []string
}

// execute runs one statement, shows it in the step's result, and takes charge of its job.
func (s *sqlSession) execute(ctx context.Context, statement Statement, out flink.Output) error {
	session, err := s.announce(ctx, statement)
	if err != nil {
		return err
	}
	hasRows := false
	out.Columns = func([]string) { hasRows = true }
	send := session.Execute
	if s.jobs.shared {
		send = session.Unrecorded // the run leaves nothing in the lab for an export to replay
	}
	result, err := send(ctx, statement.Text, out)
	switch {
	case result.Streaming:
		plan, _ := session.Plan(ctx, result.JobID) // without it, the job is followed as a jar's is
		if plan != nil && strings.Contains(statement.Text, "/*+") {
			plan.ForgetSinks() // a plan does not show the options that a hint gives a sink
		}
		s.jobs.adopt(ctx, result.JobID, plan)
	case err == nil && result.JobID == "" && !hasRows:
		s.definitions = append(s.definitions, statement.Text)
	}
	return located(statement, err)
}

// announce adds a statement to the step's result, and returns the session to run it in.
func (s *sqlSession) announce(ctx context.Context, statement Statement) (*stack.SQL, error) {
	session, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	expanded, err := session.Expand(statement.Text)
	s.step.SQL, s.statements = append(s.step.SQL, expanded), append(s.statements, statement.Text)
	return session, err
}

func (s *sqlSession) open(ctx context.Context) (*stack.SQL, error) {
	if s.session != nil {
		return s.session, nil
	}
	session, err := s.lab.OpenSQL(ctx)
	if err != nil {
		return nil, err
	}
	s.session = session
	for _, definition := range s.definitions {
		if _, err := session.Unrecorded(ctx, definition, flink.Output{}); err != nil {
			s.close(ctx)
			return nil, fmt.Errorf("define the tables again after sql-client restarted: %w", err)
		}
	}
	return session, nil
}

func (s *sqlSession) close(ctx context.Context) {
	if s.session != nil {
		if s.faults.outOfReach(spec.SQLClient) {
			// A frozen gateway would block the caller.
			go func(session *stack.SQL) { _ = session.Close(ctx) }(s.session)
		} else {
			_ = s.session.Close(ctx) // at worst it expires
		}
	}
	s.session = nil
}
