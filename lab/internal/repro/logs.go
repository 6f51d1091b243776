package repro

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"flinklab/lab/internal/explain"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
)

// labLogs is what a lab's services have logged since some time. Secrets are masked.
type labLogs struct {
	lab   *stack.Lab
	since time.Time
}

func (l labLogs) services() []string {
	return slices.DeleteFunc(l.lab.Model.Services.Names(), func(service string) bool { return service == spec.Ports })
}

// read passes each service's log to a watcher.
func (l labLogs) read(ctx context.Context, w *watcher, follow bool) error {
	options := runtime.LogOptions{Since: l.since, Follow: follow}
	services := l.services()
	errs := make([]error, len(services))
	var group sync.WaitGroup
	for i, service := range services {
		group.Go(func() {
			errs[i] = l.lab.Containers.Logs(ctx, []string{service}, options, logWriter{w, service})
		})
	}
	group.Wait()
	return errors.Join(errs...)
}

// findByCatalogue finds a recipe's error as `lab explain` would. Other versions may word it differently.
func (l labLogs) findByCatalogue(ctx context.Context, recipe *Recipe) []LogMatch {
	for _, service := range l.services() {
		var log strings.Builder
		if l.lab.Containers.Logs(ctx, []string{service}, runtime.LogOptions{Since: l.since}, &log) != nil {
			continue
		}
		report, _ := recipe.catalogue.Explain(ctx, strings.NewReader(log.String()))
		if len(report.Causes) == 0 {
			continue
		}
		if cause := report.Causes[0]; cause.ID == recipe.Entry.ID && cause.Confidence == explain.Proven {
			return []LogMatch{{Services: []string{service}, Line: cause.Evidence[0].Text}}
		}
	}
	return nil
}

// write writes all the logs, with each line's service.
func (l labLogs) write(ctx context.Context, w io.Writer) error {
	return l.lab.Containers.Logs(ctx, l.services(), runtime.LogOptions{Since: l.since}, w)
}
