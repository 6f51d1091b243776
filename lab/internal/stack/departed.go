package stack

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/spec"
)

// noteDeparted is called before containers start. A taskmanager that was killed stays registered for
// some seconds, and would pass for its successor while jobs that are given its slots fail.
func (l *Lab) noteDeparted(ctx context.Context) {
	containers, _ := l.containers(ctx) // starting them meets the same error
	runs := func(service string) bool {
		return slices.ContainsFunc(containers, func(c engine.Container) bool { return serviceOf(c) == service && !hasExited(c) && c.State != "created" })
	}
	if !runs(spec.Jobmanager) || !runs(spec.Ports) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	ids, _ := l.Flink().TaskmanagerIDs(ctx) // a jobmanager that does not answer is the probe's to report
	for _, id := range ids {
		if host, _, _ := strings.Cut(id, ":"); slices.Contains(l.Spec.Taskmanagers(), host) && !runs(host) {
			l.departed = append(l.departed, id)
		}
	}
}

// checkDeparted fails while the jobmanager still lists a taskmanager that noteDeparted found gone.
func (l *Lab) checkDeparted(ctx context.Context) error {
	if len(l.departed) == 0 {
		return nil
	}
	ids, err := l.Flink().TaskmanagerIDs(ctx)
	for _, id := range ids {
		if slices.Contains(l.departed, id) {
			return fmt.Errorf("the jobmanager has not noticed that %s is gone", id)
		}
	}
	return err
}
