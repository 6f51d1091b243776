package export

import (
	"context"
	"slices"
	"strings"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/journal"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/stack"
)

// openTrial opens a session in which to learn which typed statements were
// mistakes. It returns nil if none was typed, or if repeating a definition
// could change a catalog that outlives the session.
func (e *exporter) openTrial(ctx context.Context, entries []journal.Entry) (*stack.SQL, error) {
	if !slices.ContainsFunc(entries, func(entry journal.Entry) bool { return entry.Session == journal.Typed }) {
		return nil, nil
	}
	config := e.files["config/"+spec.SQLClient+".yaml"]
	if strings.Contains(string(config), "table.catalog-store") || slices.ContainsFunc(entries, usesCatalog) {
		e.leaveOut("Which typed statements failed: remove those from %s.", statementsFile)
		return nil, nil
	}
	return e.lab.OpenSQL(ctx)
}

func usesCatalog(entry journal.Entry) bool {
	parsed := sqltext.Parse(entry.Statement)
	return (parsed.Keyword == "CREATE" || parsed.Keyword == "USE") && parsed.Object.Type == "CATALOG"
}

// withoutPlaceholders lets a definition from the journal run without its hidden values.
func withoutPlaceholders(statement string) string {
	return strings.ReplaceAll(statement, "${"+sqltext.SecretPrefix, "{"+sqltext.SecretPrefix)
}

// try runs definitions again and only plans the rest, so that no job starts. It
// returns the error of a typed statement; the journal has the others' already.
func (s *script) try(
	ctx context.Context, trial *stack.SQL, entry journal.Entry, statements []string,
) (failure string, err error) {
	parsed := sqltext.Parse(entry.Statement)
	if entry.Session == initFile || parsed.AsSelect {
		return "", nil
	}
	if parsed.Kind == sqltext.Query {
		statements = []string{entry.Statement}
	}
	for i, statement := range statements {
		if sqltext.Parse(statement).Kind != sqltext.Definition {
			if entry.Session != journal.Typed {
				continue
			}
			statement = "EXPLAIN " + sqltext.WithoutExecute(statement)
		}
		_, err := trial.Unrecorded(ctx, withoutPlaceholders(statement), flink.Output{})
		switch {
		case err == nil:
			continue
		case ctx.Err() != nil || problem.Of(err).Kind == problem.Environment:
			return "", err
		case entry.Session != journal.Typed:
			return "", nil
		}
		if name, creates := objectName(sqltext.Parse(statement), "CREATE"); creates && i > 0 {
			// Bring back what was dropped before this statement.
			_, _ = trial.Unrecorded(ctx, withoutPlaceholders(s.objects[name]), flink.Output{})
		}
		return err.Error(), nil
	}
	return "", nil
}
