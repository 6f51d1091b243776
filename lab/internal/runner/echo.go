package runner

import (
	"regexp"
	"slices"
	"strings"

	"flinklab/lab/internal/sqltext"
)

// echoes holds the lines of the scenario's own statements and arguments. Flink repeats them in
// its logs and messages, where they must not pass for an error.
type echoes []string

// echoes returns those of the statements so far, and of an error step's own.
func (s *sqlSession) echoes(step *Error) (lines echoes) {
	texts := slices.Clone(s.statements)
	if step.SQL != nil {
		for _, statement := range step.SQL.Statements {
			texts = append(texts, statement.Text)
		}
	}
	if step.Submit != nil {
		texts = append(texts, step.Submit.Args...)
	}
	for _, text := range texts {
		for line := range strings.Lines(text) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

// startsStatement reports whether a line is the start of a statement, and so cannot be a part of a message.
func startsStatement(line string) bool {
	keyword := sqltext.Keyword(line)
	known := []string{"SELECT", "INSERT", "WITH", "CREATE", "EXECUTE", "EXPLAIN"}
	return slices.Contains(known, keyword) && len(line) > len(keyword)
}

// shows reports whether a log or a trace has a text for a reason other than an echo.
// A text that the scenario wrote itself counts only inside an error.
func (e echoes) shows(log, text string, inError bool) bool {
	if !strings.Contains(log, text) {
		return false
	}
	for _, line := range e {
		if !strings.Contains(line, text) {
			continue
		}
		if !inError {
			return false
		}
		if line != text && startsStatement(line) {
			log = strings.ReplaceAll(log, line, "")
		}
	}
	return strings.Contains(log, text)
}

const exceptionClass = `([a-z_][\w$]*\.)+[\w$]*(Exception|Error|Throwable)\b`

var (
	logEvent   = regexp.MustCompile(`^\[?\d{4}-\d\d-\d\d[ T]\S+\s+(\w+)`)
	traceStart = regexp.MustCompile(`^(Caused by: |Exception in thread )?` + exceptionClass)
)

// inError reports whether a line of a log belongs to a warning, an error or a stack trace, given whether the last did.
func inError(line string, last bool) bool {
	if event := logEvent.FindStringSubmatch(line); event != nil {
		return slices.Contains([]string{"WARN", "ERROR", "FATAL"}, event[1])
	}
	return last || traceStart.MatchString(line)
}
