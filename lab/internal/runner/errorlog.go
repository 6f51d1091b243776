package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
)

// How many lines around a match are kept: enough after it for a stack trace.
const (
	linesBefore = 5
	linesAfter  = 120
)

var errFound = errors.New("found")

// expectLogged looks for an error in a service's log while provoke runs. What
// becomes of provoke does not matter: it may fail, or never end.
func (r *Attached) expectLogged(ctx context.Context, step *spec.Error, provoke func(context.Context) error) error {
	provoking, stop := context.WithCancel(ctx)
	var done sync.WaitGroup
	done.Go(func() { _ = provoke(provoking) })
	seen, err := r.searchLog(ctx, step)
	stop()
	done.Wait()
	if err != nil {
		return err
	}
	r.step.Seen = seen
	r.met = append(r.met, step)
	return nil
}

func (r *Attached) searchLog(ctx context.Context, step *spec.Error) (*Sighting, error) {
	key := fmt.Sprint(step.Service, step.Contains)
	options := engine.LogOptions{Since: r.since, Follow: true}
	if last, again := r.logged[key]; again {
		options.Since = last
	}
	services := []string{step.Service}
	err := r.lab.Logs(ctx, services, options, &excerpt{sought: step.Contains, stopAtMatch: true})
	if !errors.Is(err, errFound) {
		return nil, cmp.Or(err, error(problem.Failure("%s has stopped, and its log lacks %s", step.Service, quoted(step.Contains))))
	}
	r.logged[key], options.Follow = time.Now(), false
	around := &excerpt{sought: step.Contains}
	err = r.lab.Logs(ctx, services, options, around)
	return &Sighting{Service: step.Service, Source: "log", Message: around.match, Log: strings.Join(around.lines, "")}, err
}

// excerpt is given a log line by line, and keeps the lines around the one that has the last of the sought texts.
type excerpt struct {
	sought      []string
	stopAtMatch bool
	match       string
	lines       []string
}

func (e *excerpt) Write(line []byte) (int, error) {
	if len(e.sought) == 0 {
		if len(e.lines) < linesBefore+linesAfter {
			e.lines = append(e.lines, string(line))
		}
		return len(line), nil
	}
	e.lines = append(e.lines[max(0, len(e.lines)-linesBefore):], string(line))
	if e.sought = absent(e.sought, string(line)); len(e.sought) == 0 {
		if e.match = strings.TrimSpace(string(line)); e.stopAtMatch {
			return 0, errFound
		}
	}
	return len(line), nil
}
