package repro

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"flinklab/lab/internal/explain"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/wait"
)

const (
	// patience is how long the error, or the records, may take.
	patience = 3 * time.Minute
	// logDelay is how far a container's log may lag behind a failure that Flink has reported.
	logDelay = 3 * time.Second
)

// ErrAbsent means that records flow in spite of the change: these versions do not have the error.
var ErrAbsent = errors.New("the error does not appear: records flow in spite of the change")

// Provoke runs the broken pipeline, and returns the error as the lab's containers logged it.
func (t *Trial) Provoke(ctx context.Context) ([]Sighting, error) {
	w := newWatcher(append([]string{t.recipe.Entry.Error}, t.recipe.Also...))
	outcome := t.runWatched(ctx, w)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	// One more reading finds every service that logged the error, not only the quickest.
	if err := t.readLogs(ctx, w, false); err != nil {
		return nil, err
	}
	seen, missing := w.sightings()
	switch {
	case outcome == nil:
		return nil, problem.Failure("%w", ErrAbsent)
	case missing == "":
		return seen, t.do(ctx, t.recipe.Confirm)
	}
	if seen := t.inOtherWords(ctx); seen != nil {
		return seen, nil
	}
	return nil, fmt.Errorf("no container logged %q; instead: %w", missing, outcome)
}

// errSeen ends a run of the pipeline that has shown what it was run for.
var errSeen = errors.New("the error was logged")

// runWatched runs the pipeline until it works, fails, or has logged all the watcher's texts.
func (t *Trial) runWatched(ctx context.Context, w *watcher) error {
	var group sync.WaitGroup
	defer group.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	outcome := make(chan error, 1)
	group.Go(func() { outcome <- t.Flows(ctx, patience) })
	// If following fails, the reading after the run reports why.
	group.Go(func() { _ = t.readLogs(ctx, w, true) })
	select {
	case <-w.all:
		return errSeen
	case err := <-outcome:
		if err != nil {
			_ = wait.For(ctx, "the logs", logDelay, func(context.Context) error {
				if _, missing := w.sightings(); missing != "" {
					return errors.New(missing)
				}
				return nil
			})
		}
		return err
	}
}

func (t *Trial) readLogs(ctx context.Context, w *watcher, follow bool) error {
	var group sync.WaitGroup
	services := t.loggers()
	errs := make([]error, len(services))
	for i, service := range services {
		group.Go(func() {
			errs[i] = t.Lab.Containers.Logs(ctx, []string{service}, runtime.LogOptions{Since: t.since, Follow: follow}, logWriter{watcher: w, service: service})
		})
	}
	group.Wait()
	return errors.Join(errs...)
}

func (t *Trial) loggers() []string {
	return slices.DeleteFunc(t.Lab.Services(), func(service string) bool { return service == spec.Ports })
}

// inOtherWords finds the error where other versions word it differently, by the entry's proofs.
func (t *Trial) inOtherWords(ctx context.Context) []Sighting {
	for _, service := range t.loggers() {
		var log strings.Builder
		if t.Lab.Containers.Logs(ctx, []string{service}, runtime.LogOptions{Since: t.since}, &log) != nil {
			continue
		}
		report, _ := t.recipe.catalogue.Explain(ctx, strings.NewReader(log.String()))
		if c := report.Causes; len(c) > 0 && c[0].ID == t.recipe.Entry.ID && c[0].Confidence == explain.Proven {
			return []Sighting{{Services: []string{service}, Line: c[0].Evidence[0].Text}}
		}
	}
	return nil
}

// writeLogs writes what the lab has logged since the trial began, masked, with each line's service.
func (t *Trial) writeLogs(ctx context.Context, w io.Writer) error {
	return t.Lab.Containers.Logs(ctx, t.loggers(), runtime.LogOptions{Since: t.since}, w)
}
