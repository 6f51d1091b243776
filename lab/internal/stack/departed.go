package stack

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/spec"
)

// A taskmanager that was killed stays registered at the jobmanager for some seconds. It must not be
// taken for its successor, because a job that is given its slots fails.

// noteDeparted remembers such taskmanagers. Call it before containers start.
func noteDeparted(ctx context.Context, c *Containers) {
	all, _ := c.list(ctx) // starting them meets the same error
	runs := func(service string) bool {
		container, found := containerOf(all, service)
		return found && !container.Ended() && container.State != runtime.Created
	}
	if !runs(spec.Jobmanager) || !runs(spec.Ports) {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	ids, _ := flinkClient(c.lab).TaskmanagerIDs(ctx) // the probe reports a jobmanager that does not answer
	for _, id := range ids {
		if host, _, _ := strings.Cut(id, ":"); slices.Contains(c.lab.Spec.Taskmanagers(), host) && !runs(host) {
			c.departed = append(c.departed, id)
		}
	}
}

// checkDeparted fails while the jobmanager still lists one of them.
func checkDeparted(ctx context.Context, c *Containers) error {
	if len(c.departed) == 0 {
		return nil
	}
	ids, err := flinkClient(c.lab).TaskmanagerIDs(ctx)
	for _, id := range ids {
		if slices.Contains(c.departed, id) {
			return fmt.Errorf("the jobmanager has not noticed that %s is gone", id)
		}
	}
	return err
}
