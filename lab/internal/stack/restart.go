package stack

import (
	"context"
	"slices"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/spec"
)

// Restart starts the named services, or all, afresh from their folders, and waits until the lab is ready.
// A service that has done its one task runs again only if it is named.
func (l *Lab) Restart(ctx context.Context, services ...string) error {
	var held []string
	err := withLock(ctx, l.folder, "Restart", func() error {
		containers, err := l.Containers.find(ctx, services...)
		if err != nil {
			return err
		}
		if len(services) == 0 {
			leftAlone := func(c runtime.Container) bool { return isLeftAlone(l.Model, c) }
			containers = slices.DeleteFunc(containers, leftAlone)
		}
		if err := l.Faults.undoAll(ctx, containers); err != nil {
			return err
		}
		if err := l.Containers.stop(ctx, containers); err != nil {
			return err
		}
		noteDeparted(ctx, l.Containers)
		var now []runtime.Container
		for _, container := range containers {
			if service := l.Model.Services.Find(container.Service); service != nil && isHeld(service) {
				held = append(held, service.Name)
			} else {
				now = append(now, container)
			}
		}
		return inParallel(now, func(c runtime.Container) error { return l.Containers.runtime.Start(ctx, c) })
	})
	if err != nil {
		return err
	}
	return awaitReady(ctx, l, held, nil)
}

// isLeftAlone reports whether a restart of the whole lab leaves a container as it is.
func isLeftAlone(lab *model.Lab, container runtime.Container) bool {
	if container.Service == spec.Ports {
		return container.State == runtime.Running // it keeps other programs off the lab's ports
	}
	service := lab.Services.Find(container.Service)
	return service != nil && isDone(service, container)
}
