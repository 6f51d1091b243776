package stack

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/runtime"
)

// stopGrace is how long a service may take to stop before it is killed.
const stopGrace = 10 * time.Second

func (c *Containers) stopMode(container runtime.Container) model.StopMode {
	if service := c.lab.Services.Find(container.Service); service != nil {
		return service.Stop
	}
	return model.StopAnyhow
}

// stop lets services sign off, so that their next start need not wait for the old session to expire.
func (c *Containers) stop(ctx context.Context, containers []runtime.Container) error {
	for _, last := range []bool{false, true} {
		err := inParallel(containers, func(container runtime.Container) error {
			switch mode := c.stopMode(container); {
			case (mode == model.StopLast) != last:
				return nil
			case mode == model.StopKill:
				return c.runtime.Stop(ctx, container, 0)
			}
			return c.runtime.Stop(ctx, container, stopGrace)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Containers) remove(ctx context.Context, containers []runtime.Container) error {
	return inParallel(containers, func(container runtime.Container) error { return c.runtime.Remove(ctx, container) })
}

func (c *Containers) stopAndRemove(ctx context.Context, containers []runtime.Container) error {
	if err := c.stop(ctx, containers); err != nil {
		return err
	}
	return c.remove(ctx, containers)
}

// removeAll removes every container and the networks. If the data is kept, the services that have some stop first.
func (c *Containers) removeAll(ctx context.Context, keepData bool) error {
	all, err := c.runtime.Containers(ctx)
	if err != nil {
		return err
	}
	var stateful, others []runtime.Container
	for _, container := range all {
		if mode := c.stopMode(container); keepData && (mode == model.StopGently || mode == model.StopLast) {
			stateful = append(stateful, container)
		} else {
			others = append(others, container)
		}
	}
	var group errgroup.Group
	group.Go(func() error { return c.remove(ctx, others) })
	group.Go(func() error { return c.stopAndRemove(ctx, stateful) })
	if err := group.Wait(); err != nil {
		return err
	}
	return c.runtime.Destroy(ctx, keepData)
}
