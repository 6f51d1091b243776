package export

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"flinklab/lab/internal/journal"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/userfile"
)

const (
	statementsFile = "statements.sql"
	historyFile    = "history.sql"
)

var exceptionName = regexp.MustCompile(`\b[A-Z]\w*(?:Exception|Error)\b`)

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
		if !isWork(entry.Statement) {
			continue
		}
		statements := s.rewrite(*entry)
		if entry.Error == "" && trial != nil {
			if entry.Error, err = s.try(ctx, trial, *entry, statements); err != nil {
				return nil, err
			}
		}
		s.failure = nil
		if entry.Error == "" {
			s.add(*entry, statements)
		} else if exceptionName.MatchString(entry.Error) {
			s.failure = entry
		}
	}
	e.keepHistory(entries)
	return s, nil
}

func (e *exporter) keepHistory(entries []journal.Entry) {
	var text strings.Builder
	for _, entry := range entries {
		fmt.Fprintf(&text, "%s;\n", e.lab.Mask(e.hider.SQL(entry.Statement)))
		if entry.Error != "" {
			fmt.Fprintf(&text, "-- This failed: %s\n", strings.Join(strings.Fields(e.lab.Mask(entry.Error)), " "))
		}
		text.WriteString("\n")
	}
	if text.Len() > 0 {
		e.files[historyFile] = []byte(text.String())
	}
}

func (e *exporter) sqlSteps(s *script) []runner.Step {
	if len(s.statements) == 0 {
		return nil
	}
	hidden := make([]string, len(s.statements))
	for i, statement := range s.statements {
		hidden[i] = e.hider.SQL(statement)
	}
	text := strings.Join(hidden, ";\n\n") + ";\n"
	if strings.Contains(text, sqltext.Masked) {
		e.leaveOut("Secrets in %s: write ${kafka}, or a value of your own, where it has %s.",
			statementsFile, sqltext.Masked)
	}
	e.files[statementsFile] = []byte(text)
	return []runner.Step{{SQL: &runner.SQL{Script: runner.Script{File: userfile.File{Name: statementsFile}}}}}
}

func (e *exporter) errorSteps(s *script) []runner.Step {
	if s.failure == nil {
		return nil
	}
	return []runner.Step{{Name: "The last statement fails", Note: e.lab.Mask(s.failure.Error), Error: &runner.Error{
		Contains: []string{exceptionName.FindString(s.failure.Error)},
		SQL:      &runner.SQL{Script: runner.Script{Text: e.lab.Mask(e.hider.SQL(s.failure.Statement))}},
	}}}
}
