package export

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/stack"
)

const statementsFile = "statements.sql"

var (
	exceptionName = regexp.MustCompile(`\b[A-Z]\w*(?:Exception|Error)\b`)
	usesCatalog   = regexp.MustCompile(`(?i)^(?:CREATE|USE)\s+CATALOG\b`)
)

// work returns the statements that took effect, and keeps the whole history for reading.
func (e *exporter) work(ctx context.Context) (*script, error) {
	entries, err := e.history()
	if err != nil {
		return nil, err
	}
	trial, err := e.openTrial(ctx, entries)
	if err != nil {
		return nil, err
	}
	if trial != nil {
		defer func() { _ = trial.Close(ctx) }() // at worst it expires
	}
	s := newScript()
	for i := range entries {
		entry := &entries[i]
		if !matters(entry.Statement) {
			continue
		}
		statements := s.rewrite(*entry)
		if entry.Error == "" && trial != nil {
			if entry.Error, err = s.rehearse(ctx, trial, *entry, statements); err != nil {
				return nil, err
			}
		}
		if s.failure = nil; entry.Error == "" {
			s.add(*entry, statements)
		} else if exceptionName.MatchString(entry.Error) {
			s.failure = entry
		}
	}
	e.keepHistory(entries)
	return s, nil
}

// openTrial opens a session in which to learn which typed statements were
// mistakes. It returns nil if none was typed, or if repeating a definition
// could change a catalog that outlives the session.
func (e *exporter) openTrial(ctx context.Context, entries []stack.JournalEntry) (*stack.SQL, error) {
	if !slices.ContainsFunc(entries, func(entry stack.JournalEntry) bool { return entry.Session == typed }) {
		return nil, nil
	}
	config := e.files["config/"+spec.SQLClient+".yaml"]
	if strings.Contains(string(config), "table.catalog-store") ||
		slices.ContainsFunc(entries, func(entry stack.JournalEntry) bool { return usesCatalog.MatchString(entry.Statement) }) {
		e.leaveOut("Which typed statements failed: remove those from %s.", statementsFile)
		return nil, nil
	}
	return e.lab.OpenSQL(ctx)
}

// rehearse repeats definitions and plans the rest, so that no job starts. It
// returns the error of a typed statement; the journal has the others' already.
func (s *script) rehearse(ctx context.Context, trial *stack.SQL, entry stack.JournalEntry, statements []string) (failure string, err error) {
	if entry.Session == initFile || createsAs.MatchString(entry.Statement) {
		return "", nil
	}
	if queries.MatchString(entry.Statement) {
		statements = []string{entry.Statement}
	}
	for i, statement := range statements {
		if !defines.MatchString(statement) {
			if entry.Session != typed {
				continue
			}
			statement = "EXPLAIN " + withoutExecute.ReplaceAllString(statement, "")
		}
		_, err := trial.Unrecorded(ctx, statement, flink.Output{})
		switch {
		case err == nil:
			continue
		case ctx.Err() != nil || problem.Of(err).Kind == problem.Environment:
			return "", err
		case entry.Session != typed:
			return "", nil
		}
		if created := creates.FindStringSubmatch(statement); created != nil && i > 0 {
			// Bring back what was dropped to make way for it.
			_, _ = trial.Unrecorded(ctx, s.objects[baseName(created[2])], flink.Output{})
		}
		return err.Error(), nil
	}
	return "", nil
}

var withoutExecute = regexp.MustCompile(`(?i)^EXECUTE\s+`)

func (e *exporter) keepHistory(entries []stack.JournalEntry) {
	var text strings.Builder
	for _, entry := range entries {
		fmt.Fprintf(&text, "%s;\n", entry.Statement)
		if entry.Error != "" {
			fmt.Fprintf(&text, "-- This failed: %s\n", strings.Join(strings.Fields(entry.Error), " "))
		}
		text.WriteString("\n")
	}
	if text.Len() > 0 {
		e.files["history.sql"] = []byte(text.String())
	}
}

func (e *exporter) sqlSteps(s *script) []spec.Step {
	if len(s.statements) == 0 {
		return nil
	}
	text := strings.Join(s.statements, ";\n\n") + ";\n"
	if strings.Contains(text, sqltext.Masked) {
		e.leaveOut("Secrets in %s: write ${kafka}, or a value of your own, where it has %s.", statementsFile, sqltext.Masked)
	}
	e.files[statementsFile] = []byte(text)
	return []spec.Step{{SQL: &spec.SQL{Script: spec.Script{File: spec.File{Name: statementsFile}}}}}
}

func errorSteps(s *script) []spec.Step {
	if s.failure == nil {
		return nil
	}
	return []spec.Step{{Name: "The last statement fails", Note: s.failure.Error, Error: &spec.Error{
		Contains: []string{exceptionName.FindString(s.failure.Error)},
		SQL:      &spec.SQL{Script: spec.Script{Text: s.failure.Statement}},
	}}}
}
