package flink

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/versions"
	"flinklab/lab/internal/wait"
)

// The gateway's JSON has no form for some types, and drops the fraction of a TIME. Its other row format is text,
// in which {1=a, 2=b} may be a map of one entry or of two. So a query with such a column is replaced by one that
// casts the column to a type which JSON holds in full. If that is not possible,
// all columns of the query are read as text.

// deployLimit is how long a query that is replaced may take to start.
const deployLimit = 30 * time.Second

// unwritable reports whether the gateway has a page of rows that it cannot write as JSON.
func unwritable(err error) bool {
	r, ok := errors.AsType[*statusError](err)
	return ok && strings.Contains(r.cause, "Could not map response to JSON")
}

// beginWithCasts is like begin, but replaces a query whose columns need casts.
func (s *Session) beginWithCasts(ctx context.Context, statement string) (*operation, error) {
	op, err := s.begin(ctx, statement)
	if op != nil && unwritable(err) {
		op.discard(ctx)
		if statement, err = s.withoutStructuredTypes(ctx, statement); err != nil {
			return nil, err
		}
		op, err = s.begin(ctx, statement)
	}
	if err != nil || !op.first.IsQueryResult {
		return op, err
	}
	columns := op.schema.columns
	if !anyColumn(columns, needsCast) {
		return op, nil
	}
	expressions, changed := castExpressions(columns, s.castsRowsWrongly(ctx))
	if !changed {
		return op, nil
	}
	recast, err := s.begin(ctx, selectFrom(statement, op.schema.names(), expressions))
	if err != nil {
		// Flink cannot plan it, as when the ORDER BY names a column that is not selected.
		if recast != nil {
			recast.close(ctx, false)
		}
		return op, nil
	}
	op.discard(ctx)
	recast.schema = op.schema
	return recast, nil
}

// discard closes a query that has only just been submitted.
func (op *operation) discard(ctx context.Context) {
	op.awaitDeployment(ctx, deployLimit)
	op.close(ctx, false)
}

// awaitDeployment must be called before a query is cancelled. Cancelling a sink that has not
// opened yet throws an exception that kills the taskmanager.
func (op *operation) awaitDeployment(ctx context.Context, limit time.Duration) {
	_ = wait.For(ctx, "the job to run", limit, func(ctx context.Context) error {
		jobs, err := op.session.cluster.Jobs(ctx)
		for _, job := range jobs {
			// Without a first page, the job's id is not known.
			mayBeOurs := op.jobID == "" || job.ID == op.jobID
			if mayBeOurs && !job.Working() && !job.Ended() && job.State != Restarting {
				return job.Progress()
			}
		}
		return err
	})
}

// castsRowsWrongly reports whether a cast may give every row of a collection the values of the last (FLINK-32296).
func (g *Gateway) castsRowsWrongly(ctx context.Context) bool {
	var info struct{ Version string }
	return g.api.get(ctx, "/v2/info", &info) != nil || !versions.AtLeast(info.Version, "1.17.2")
}

// castExpressions returns an expression for each column, and whether any is a cast.
// With skipRowCollections, it does not cast collections of rows.
func castExpressions(columns []column, skipRowCollections bool) (expressions []string, changed bool) {
	for _, c := range columns {
		t, expression := c.LogicalType, quoteName(c.Name)
		if t.has(needsCast) && !t.has(hasNoSafeCast) && (!skipRowCollections || !t.has(isRowCollection)) {
			if t.has(keyNeedsCast) {
				expression = cast(expression, t.castTarget(false))
			}
			expression, changed = cast(expression, t.castTarget(true)), true
		}
		expressions = append(expressions, expression)
	}
	return expressions, changed
}

func cast(expression, to string) string { return "CAST(" + expression + " AS " + to + ")" }

// selectFrom returns a query that gives an expression in the place of each column of another.
func selectFrom(query string, names, expressions []string) string {
	quoted, selected := make([]string, len(names)), make([]string, len(names))
	for i, name := range names {
		quoted[i] = quoteName(name)
		selected[i] = expressions[i] + " AS " + quoted[i]
	}
	// Flink drops the order of a subquery.
	return fmt.Sprintf("SELECT %s FROM (%s\n) AS lab_query(%s) %s",
		strings.Join(selected, ", "), query, strings.Join(quoted, ", "), sqltext.FinalOrder(query))
}

// structuredType finds quoted names, which stay, and the marks of a structured type in what DESCRIBE prints:
// STRUCTURED<'a.B', `c` INT> from Flink 2.1, and *a.B<`c` INT>* before.
var structuredType = regexp.MustCompile("`[^`]*`|" + `STRUCTURED<'[^']*', |\*[\w.$]+<|>\*| NOT NULL`)

var rowsInCollection = regexp.MustCompile(`(ARRAY|MAP|MULTISET)<.*ROW<`)

// withoutStructuredTypes casts them to rows. The gateway cannot even name such a column, so a view is described.
func (s *Session) withoutStructuredTypes(ctx context.Context, query string) (string, error) {
	view := "lab_" + rand.Text()
	var names, expressions []string
	_, err := s.Execute(ctx, "CREATE TEMPORARY VIEW "+view+" AS "+query, Output{})
	if err == nil {
		_, err = s.Execute(ctx, "DESCRIBE "+view, Output{Row: func(row Row) bool {
			cells := row.Cells()
			expression := quoteName(cells[0])
			if plain := asRowType(cells[1]); strings.Count(plain, "ROW<") > strings.Count(cells[1], "ROW<") {
				expression = cast(expression, plain)
			}
			names, expressions = append(names, cells[0]), append(expressions, expression)
			return true
		}})
		_, _ = s.Execute(ctx, "DROP TEMPORARY VIEW "+view, Output{})
	}
	if err == nil && slices.ContainsFunc(expressions, rowsInCollection.MatchString) && s.castsRowsWrongly(ctx) {
		err = errors.New("before 1.17.2, Flink cannot cast a collection of structured values")
	}
	if err != nil {
		return "", problem.Failure("the SQL gateway cannot write a type of this query: %w", err).
			Try("Select the fields of a structured column one by one.")
	}
	return selectFrom(query, names, expressions), nil
}

func asRowType(described string) string {
	return structuredType.ReplaceAllStringFunc(described, func(mark string) string {
		switch mark[0] {
		case '`':
			return mark
		case '>':
			return ">"
		case ' ':
			return ""
		}
		return "ROW<"
	})
}
