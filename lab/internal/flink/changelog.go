package flink

import (
	"context"
	"strings"
)

// Executor runs one statement, as Session.Execute does.
type Executor func(ctx context.Context, statement string, out Output) (Result, error)

// OnlyInserts reports whether a query is known never to update or delete a row. A result does
// not say, so this reads the changelog mode of the top node of the query's plan.
func OnlyInserts(ctx context.Context, execute Executor, query string) bool {
	var plan string
	_, _ = execute(ctx, "EXPLAIN CHANGELOG_MODE "+query, Output{Row: func(row Row) bool {
		plan = row.Cells()[0]
		return false
	}})
	_, mode, streaming := strings.Cut(plan, "changelogMode=[")
	return strings.HasPrefix(mode, "I]") || (plan != "" && !streaming)
}
