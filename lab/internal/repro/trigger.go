package repro

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"flinklab/lab/internal/problem"
)

const (
	// pipelineTimeout is how long the error, or the records, may take.
	pipelineTimeout = 3 * time.Minute
	// logDelay is how far a container's log may lag behind a failure that Flink has reported.
	logDelay = 3 * time.Second
)

// ErrAbsent means that records flow in spite of the change: these versions do not have the error.
var ErrAbsent = errors.New("the error does not appear: records flow in spite of the change")

// errLogged is the result of a pipeline that was stopped because its error is in the logs.
var errLogged = errors.New("the error was logged")

// TriggerError runs the broken pipeline, and returns the error as the lab's containers logged it.
func (r *Reproduction) TriggerError(ctx context.Context) ([]LogMatch, error) {
	w := newWatcher(append([]string{r.recipe.Entry.Error}, r.recipe.Also...))
	pipelineErr := r.runUntilLogged(ctx, w)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	// Reading once more finds every service that logged the error, not only the quickest.
	if err := r.logs().read(ctx, w, false); err != nil {
		return nil, err
	}
	matches, missing := w.matches()
	switch {
	case pipelineErr == nil:
		return nil, problem.Failure("%w", ErrAbsent)
	case missing == "":
		return matches, r.editor().runSteps(ctx, r.recipe.Confirm)
	}
	if matches := r.logs().findByCatalogue(ctx, r.recipe); matches != nil {
		return matches, nil
	}
	return nil, fmt.Errorf("no container logged %q; instead: %w", missing, pipelineErr)
}

// runUntilLogged runs the pipeline until it works, fails, or has logged all of the watcher's texts.
func (r *Reproduction) runUntilLogged(ctx context.Context, w *watcher) error {
	var group sync.WaitGroup
	defer group.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	result := make(chan error, 1)
	group.Go(func() { result <- r.CheckPipeline(ctx, pipelineTimeout) })
	// If following the logs fails, the read after the run reports why.
	group.Go(func() { _ = r.logs().read(ctx, w, true) })
	select {
	case <-w.foundAll:
		return errLogged
	case err := <-result:
		if err != nil {
			w.await(ctx, logDelay)
		}
		return err
	}
}
