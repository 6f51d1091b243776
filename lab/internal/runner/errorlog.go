package runner

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/stack"
)

// How many lines around a match are kept: enough after it for a stack trace.
const (
	linesBefore = 5
	linesAfter  = 120
)

var errFound = errors.New("found")

// logMark is a place in a service's log. Only the lines after it count.
type logMark struct {
	since time.Time
	// line, unless empty, is a marker that lab has written to the log. The time alone is not enough:
	// the engine stamps a line when it reads it, so an earlier line could look like a later one.
	line string
}

// logMarks holds where the errors that a step may still see begin.
type logMarks struct {
	lab       *stack.Lab
	since     time.Time
	byService map[string]logMark
	// found holds when each expected error was last found, so that no line counts twice.
	found map[string]time.Time
}

// mark returns the present end of a service's log.
func (l *logMarks) mark(ctx context.Context, service string) logMark {
	now, line := time.Now(), "lab: a step looks for errors after this line, "+rand.Text()[:8]
	command := runtime.Command{Args: []string{"sh", "-c", `echo "$0" >/proc/1/fd/1`, line}}
	if status, err := l.lab.Containers.Exec(ctx, service, command); err != nil || status != 0 {
		return logMark{since: now} // it does not run, so it writes nothing
	}
	return logMark{since: now.Add(-time.Minute), line: line}
}

// close keeps later steps from seeing the errors of jobs and statements that are over.
func (l *logMarks) close(ctx context.Context, later []Step) {
	l.since, l.byService = time.Now(), map[string]logMark{}
	for _, step := range later {
		awaited := step.verb().traits().awaitedError
		if awaited != nil && awaited.Service != "" && l.byService[awaited.Service] == (logMark{}) {
			l.byService[awaited.Service] = l.mark(ctx, awaited.Service)
		}
	}
}

func (l *logMarks) search(ctx context.Context, service string, since time.Time, search excerpt) (*SeenError, error) {
	first, around := search, search
	first.stopAtMatch = true
	err := l.lab.Containers.Logs(ctx, []string{service}, runtime.LogOptions{Since: since, Follow: true}, &first)
	if err == nil {
		return nil, problem.Failure("%s has stopped, and its log lacks %s", service, quoted(search.sought))
	}
	if !errors.Is(err, errFound) {
		return nil, err
	}
	err = l.lab.Containers.Logs(ctx, []string{service}, runtime.LogOptions{Since: since}, &around)
	return &SeenError{Service: service, Source: "log", Message: around.match, Log: strings.Join(around.lines, "")}, err
}

// excerpt is given a log line by line, and keeps the lines around the one that has the last of the sought texts.
type excerpt struct {
	sought []string
	// after, unless empty, is a line that must come first.
	after       string
	echoes      echoes
	stopAtMatch bool
	// inError says that the line belongs to a warning, an error or a stack trace.
	inError bool
	match   string
	lines   []string
}

func (e *excerpt) Write(data []byte) (int, error) {
	line := string(data)
	switch {
	case e.after != "":
		if strings.Contains(line, e.after) {
			e.after = ""
		}
		return len(data), nil
	case len(e.sought) == 0:
		if len(e.lines) < linesBefore+linesAfter {
			e.lines = append(e.lines, line)
		}
		return len(data), nil
	}
	e.lines = append(e.lines[max(0, len(e.lines)-linesBefore):], line)
	e.inError = inError(line, e.inError)
	found := func(text string) bool { return e.echoes.shows(line, text, e.inError) }
	e.sought = slices.DeleteFunc(slices.Clone(e.sought), found)
	if len(e.sought) == 0 {
		e.match = strings.TrimSpace(line)
		if e.stopAtMatch {
			return 0, errFound
		}
	}
	return len(data), nil
}
