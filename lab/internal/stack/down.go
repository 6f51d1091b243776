package stack

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

// stopLimit is how long a service may take to stop before it is killed.
const stopLimit = 10 * time.Second

// Down removes the lab's containers and networks. Its folder stays, and with
// it the topics, checkpoints and savepoints; running jobs end.
func (l *Lab) Down(ctx context.Context) error {
	return l.locked(ctx, "Take the lab down", func() error { return l.dismantle(ctx, true) })
}

// Purge takes the lab down and deletes all that lab and jobs made in its folder. It
// leaves, and names, the user's own files, unless the lab is temporary.
func (l *Lab) Purge(ctx context.Context) error {
	return l.locked(ctx, "Remove the lab", func() error {
		if err := l.dismantle(ctx, false); err != nil {
			return err
		}
		if l.release != nil {
			l.release()
		}
		if !l.temporary {
			if err := purgeJobFiles(ctx, l); err != nil {
				return err
			}
		}
		l.host.withSpares(ctx, l.folder.LeaveSpares)
		kept, err := l.folder.Purge()
		if err == nil && l.temporary {
			return os.RemoveAll(l.Dir)
		}
		for _, name := range kept {
			what := "your file"
			if name == workdir.AsideFolder {
				what = "the files that were moved aside, in"
			}
			progress.Notice(ctx, "Kept %s %s", what, l.folder.Path(name))
		}
		return err
	})
}

// Abandoned reports whether the lab is temporary and the command that made it has died.
func (l *Lab) Abandoned() bool {
	if !l.temporary {
		return false
	}
	release, claimed, err := l.folder.Claim()
	if err == nil {
		release()
	}
	return claimed
}

func (l *Lab) locked(ctx context.Context, title string, work func() error) error {
	unlock, err := l.folder.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return progress.Phase(ctx, title, work)
}

func (l *Lab) dismantle(ctx context.Context, keepData bool) error {
	containers, err := l.host.Engine.Containers(ctx, l.labels())
	if err != nil {
		return err
	}
	var stateful, rest []engine.Container
	for _, container := range containers {
		if keepData && (l.isBroker(container) || serviceOf(container) == spec.ZooKeeper) {
			stateful = append(stateful, container)
		} else {
			rest = append(rest, container)
		}
	}
	removed := make(chan error)
	go func() { removed <- l.remove(ctx, rest) }()
	if err := errors.Join(l.retire(ctx, stateful), <-removed); err != nil {
		return err
	}
	return l.host.Engine.RemoveNetworks(ctx, l.labels())
}

func (l *Lab) isBroker(container engine.Container) bool {
	return slices.Contains(l.Spec.Brokers(), serviceOf(container))
}

// retire lets containers stop in order, then removes them.
func (l *Lab) retire(ctx context.Context, containers []engine.Container) error {
	if err := l.stop(ctx, containers); err != nil {
		return err
	}
	return l.remove(ctx, containers)
}

// stop lets services sign off, which spares their next start a wait for the old session to expire.
// ZooKeeper goes last, because the brokers sign off there.
func (l *Lab) stop(ctx context.Context, containers []engine.Container) error {
	for _, zookeeper := range []bool{false, true} {
		err := each(containers, func(container engine.Container) error {
			if (serviceOf(container) == spec.ZooKeeper) != zookeeper {
				return nil
			}
			if serviceOf(container) == spec.Jobmanager {
				return l.host.Engine.Kill(ctx, container.ID) // given time, it deletes its jobs' checkpoints
			}
			return l.host.Engine.Stop(ctx, container.ID, stopLimit)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *Lab) remove(ctx context.Context, containers []engine.Container) error {
	return each(containers, func(container engine.Container) error { return l.host.Engine.Remove(ctx, container.ID) })
}
