package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/quote"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/versions"
	"flinklab/lab/internal/wait"
)

// SQL runs statements.
type SQL struct {
	Script  `yaml:",inline"`
	From    string `yaml:"from,omitempty"`
	Service string `yaml:"service,omitempty"`
}

// Help describes each key.
func (SQL) Help() map[string]string {
	return map[string]string{
		"service": "A database of the lab to run the statements in, in place of Flink.",
		"from":    "The savepoint, by name, that the job starts from.",
	}
}

// endlessQuery is how long a query in a sql step may run. Nothing else would end one of a topic.
const endlessQuery = DefaultWithin

func (s *SQL) check(c *stepChecker) {
	c.OneOf(s, "sql", "text", "file")
	if s.Service != "" {
		c.databaseScript(&s.Service, &s.Script, func(offers model.Offers) []string { return offers.SQL })
		if s.From != "" {
			c.Report(&s.From, problem.Input("from is for Flink's jobs, not for SQL in a service"))
		}
		return
	}
	c.script(&s.Script)
	c.from(&s.From)
}

func (s *SQL) subject() string {
	if s.Service != "" {
		return "in " + s.Service
	}
	return s.name()
}

func (s *SQL) traits() traits {
	inserts := func(statement Statement) bool { return sqltext.Parse(statement.Text).StartsJob() }
	return traits{
		needsStartedJobs: true, watched: true, startsJob: s.Service == "", fromSavepoint: s.From != "",
		givesInput: s.Service != "" || slices.ContainsFunc(s.Statements, inserts),
	}
}

func (s *SQL) inputs() inputs { return inputsOf(s.Script, s.Service) }

func (s *SQL) run(ctx context.Context, r *Attached) error {
	if s.Service != "" {
		return s.waitAndRunInDatabase(ctx, r)
	}
	return s.eachStatement(ctx, r, func(statement Statement) error {
		err := r.sql.execute(ctx, statement, flink.Output{Row: r.step.keepRow, Limit: endlessQuery})
		if errors.Is(err, flink.ErrTimeout) {
			return problem.Failure("%w after %s", err, endlessQuery).Try("Check a stream's rows with a query step.")
		}
		return err
	})
}

// eachStatement calls run for each statement, with the step's savepoint in force.
func (s *SQL) eachStatement(ctx context.Context, r *Attached, run func(Statement) error) error {
	if s.From != "" {
		key := "'execution.savepoint.path'"
		if versions.AtLeast(r.lab.Spec.Flink.Version, "1.20") {
			key = "'execution.state-recovery.path'"
		}
		location, err := r.savepoints.location(s.From)
		if err != nil {
			return err
		}
		set := Statement{Text: "SET " + key + " = " + quote.SQL(location)}
		if err := r.sql.execute(ctx, set, flink.Output{}); err != nil {
			return err
		}
		defer func() {
			ctx, cancel := wait.CleanupContext(ctx, cleanupLimit)
			defer cancel()
			_ = r.sql.execute(ctx, Statement{Text: "RESET " + key}, flink.Output{}) // fails only with the whole session
		}()
	}
	for _, statement := range s.Statements {
		if err := run(statement); err != nil {
			return err
		}
	}
	return nil
}

// waitAndRunInDatabase runs a step's SQL in a service. The jobs finish with their input first,
// so that the records of earlier steps meet the rows as they were.
func (s *SQL) waitAndRunInDatabase(ctx context.Context, r *Attached) error {
	goal := pipeline.Goal{AnyOutput: true, Within: r.waits.longestWithin, Settle: DefaultSettle}
	outcome, err := r.waits.rest(ctx, goal)
	r.step.noteOutcome(pipeline.Outcome{Notes: outcome.Notes}, 0, err)
	if err != nil {
		return err
	}
	if len(outcome.Doubts) > 0 {
		r.step.note("A job may write rows for earlier records after this, because %s.",
			strings.Join(outcome.Doubts, "; "))
	}
	return s.runInDatabase(ctx, r)
}

func (s *SQL) runInDatabase(ctx context.Context, r *Attached) error {
	database, err := r.lab.Database(s.Service)
	if err != nil {
		return err
	}
	script := s.Statements[0]
	showDatabaseSQL(r.step, script)
	return located(script, r.step.runProgram(ctx, nil, func(ctx context.Context, out *printed) error {
		return database.Run(ctx, script.Text, out)
	}))
}

// inputsOf returns what a script names. The service is empty for Flink.
func inputsOf(script Script, service string) inputs {
	named := inputs{statements: script.Statements}
	if service != "" && len(script.Statements) > 0 {
		named.secrets = sqltext.PasswordsInDatabaseSQL(script.Statements[0].Text)
	}
	return named
}

// showDatabaseSQL adds a script to the step's result, unless a password could hide in it.
func showDatabaseSQL(step *currentStep, script Statement) {
	shown, err := sqltext.MaskDatabaseSQL(script.Text)
	if err != nil {
		shown = fmt.Sprintf("(The SQL at %s is not shown, because %v.)", script.At, err)
	}
	step.SQL = append(step.SQL, strings.TrimRight(shown, "; \t\r\n"))
}
