package runner

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/wait"
	"flinklab/lab/internal/yamldoc"
)

// Query runs statements and compares the rows of the last.
type Query struct {
	Service   string        `yaml:"service,omitempty"`
	SQL       Script        `yaml:"sql" spec:"required"`
	Rows      Rows          `yaml:"rows" spec:"required"`
	Changelog bool          `yaml:"changelog,omitempty"`
	Ordered   bool          `yaml:"ordered,omitempty"`
	Within    time.Duration `yaml:"within,omitempty"`
	Settle    time.Duration `yaml:"settle,omitempty"`
}

// Help describes each key.
func (Query) Help() map[string]string {
	return map[string]string{
		"service":   "A database of the lab to run the query in, in place of Flink.",
		"sql":       "The query, after any statements that it needs.",
		"rows":      "The expected rows, each a list of values. [] expects none.",
		"changelog": "Compare each change, not the table they add up to. A row then starts with +I, -U, +U or -D.",
		"ordered":   "The order of the rows matters.",
		"within":    "How long to wait for the rows. Default 60s.",
		"settle":    "How long to watch for further rows. Default 500ms.",
	}
}

// Rows holds each row as a JSON array, with its numbers as they were typed.
type Rows []string

// DecodeYAML reads a list of rows. A row of one column needs no brackets.
func (r *Rows) DecodeYAML(value yamldoc.Value) error {
	*r = Rows{}
	if !value.IsList() {
		return notList(value)
	}
	for _, row := range value.Items() {
		if row.IsList() {
			*r = append(*r, row.JSON())
		} else {
			*r = append(*r, "["+row.JSON()+"]")
		}
	}
	return nil
}

// JSONTypes lists what may be written.
func (Rows) JSONTypes() []string { return []string{"array"} }

// MarshalYAML writes each row as a list, which is how it is read back.
func (r Rows) MarshalYAML() (any, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte("["+strings.Join(r, ",")+"]"), &document); err != nil {
		return nil, err
	}
	document.Content[0].Style = 0
	return document.Content[0], nil
}

func (q *Query) check(c *stepChecker) {
	c.OneOf(&q.SQL, "sql", "text", "file")
	if q.Service == "" {
		c.script(&q.SQL)
	} else {
		c.databaseScript(&q.Service, &q.SQL, func(offers model.Offers) []string { return offers.Query })
	}
	if q.Service != "" && q.Changelog {
		c.Report(&q.Changelog, problem.Input("a query in a service has no changelog"))
		return
	}
	c.within(&q.Within)
	c.settle(&q.Settle)
	for i, row := range q.Rows {
		if q.Changelog && !startsWithKind(row) {
			c.Report(&q.Rows, problem.Input("row %d of a changelog must start with +I, -U, +U or -D", i+1))
		}
	}
}

func startsWithKind(row string) bool {
	var values []json.RawMessage
	return json.Unmarshal([]byte(row), &values) == nil && len(values) > 0 &&
		slices.Contains([]string{`"+I"`, `"-U"`, `"+U"`, `"-D"`}, string(values[0]))
}

func (q *Query) subject() string {
	if q.Service != "" {
		return "in " + q.Service
	}
	return q.SQL.name()
}

func (q *Query) traits() traits { return traits{watched: true, checksOutput: true, within: q.Within} }

func (q *Query) inputs() inputs { return inputsOf(q.SQL, q.Service) }

func (q *Query) run(ctx context.Context, r *Attached) error {
	if q.Service != "" {
		return q.runInDatabase(ctx, r)
	}
	return q.runInFlink(ctx, r)
}

func (q *Query) runInFlink(ctx context.Context, r *Attached) (err error) {
	statements := q.SQL.Statements
	last := statements[len(statements)-1]
	result := &flinkQuery{run: r, step: q, statement: last, rows: rowSet{step: q}, changed: true}
	for _, statement := range statements[:len(statements)-1] {
		if err := r.sql.execute(ctx, statement, flink.Output{}); err != nil {
			return err
		}
	}
	// A bounded query sees only what the other jobs have written by the time that it starts.
	before, err := r.waits.rest(ctx, pipeline.Goal{AnyOutput: true, Within: q.Within, Settle: q.Settle})
	if err != nil {
		return err
	}
	if result.session, err = r.sql.announce(ctx, result.statement); err != nil {
		return err
	}
	result.appendOnly = sync.OnceValue(func() bool {
		return q.Changelog || flink.OnlyInserts(ctx, result.session.Unrecorded, result.statement.Text)
	})
	running, stop := context.WithCancel(ctx)
	var done sync.WaitGroup
	done.Go(func() { result.execute(running) })
	defer done.Wait()
	defer stop()
	if err := wait.For(ctx, "the query's job to run", queryStartLimit, result.started); err != nil {
		return located(result.statement, err)
	}
	done.Go(func() { result.releaseRows(running) })
	outcome, err := compare(ctx, "the query's rows", result, timeouts{q.Within, q.Settle})
	outcome.Notes = append(before.Notes, outcome.Notes...)
	if result.hasEnded() {
		outcome.Doubts = before.Doubts
	}
	r.step.noteOutcome(outcome, q.Settle, err)
	if _, differs := errors.AsType[*mismatch](err); differs {
		return located(result.statement, err)
	}
	return err
}

func (q *Query) runInDatabase(ctx context.Context, r *Attached) error {
	showDatabaseSQL(r.step, q.SQL.Statements[0])
	outcome, err := compareInDatabase(ctx, r, q, "the query's rows", timeouts{q.Within, q.Settle})
	r.step.noteOutcome(outcome, q.Settle, err)
	r.queries.add(q, len(outcome.Doubts) > 0)
	return err
}
