package stack

import (
	"context"
	"slices"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/spec"
)

// Restart starts the named services, or all, afresh from their folders, and waits until the lab is ready.
func (l *Lab) Restart(ctx context.Context, services ...string) error {
	err := l.locked(ctx, "Restart", func() error {
		containers, err := l.containersOf(ctx, services...)
		if err != nil {
			return err
		}
		if len(services) == 0 {
			// Left running, it keeps other programs off the lab's ports.
			containers = slices.DeleteFunc(containers, func(c engine.Container) bool { return serviceOf(c) == spec.Ports && c.State == running })
		}
		if err := l.heal(ctx, containers); err != nil {
			return err
		}
		if err := l.stop(ctx, containers); err != nil {
			return err
		}
		l.noteDeparted(ctx)
		return each(containers, func(c engine.Container) error { return l.host.Engine.Start(ctx, c.ID) })
	})
	if err != nil {
		return err
	}
	return l.Ready(ctx)
}
