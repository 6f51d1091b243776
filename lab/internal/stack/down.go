package stack

import (
	"context"
	"os"
	"slices"

	"flinklab/lab/internal/jobfiles"
	"flinklab/lab/internal/journal"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/services"
	flinkservice "flinklab/lab/internal/services/flink"
	"flinklab/lab/internal/workdir"
)

// Down removes the lab's containers and networks. Its folder stays, and with
// it the topics, checkpoints and savepoints, as does the data of its further services; running jobs end.
func (l *Lab) Down(ctx context.Context) error {
	return withLock(ctx, l.folder, "Take the lab down", func() error { return l.Containers.removeAll(ctx, true) })
}

// EraseServices is Down, and also deletes the volumes with the data of the lab's further services.
func (l *Lab) EraseServices(ctx context.Context) error {
	return withLock(ctx, l.folder, "Delete the services' data", func() error {
		// Kafka keeps its topics, so it must stop cleanly.
		if err := l.Containers.removeAll(ctx, true); err != nil {
			return err
		}
		return l.Containers.runtime.Destroy(ctx, false)
	})
}

// Purge takes the lab down and deletes all that lab and jobs made in its folder. It
// leaves, and names, the user's own files, unless the lab is temporary.
func (l *Lab) Purge(ctx context.Context) error {
	return withLock(ctx, l.folder, "Remove the lab", func() error {
		if err := l.Containers.removeAll(ctx, false); err != nil {
			return err
		}
		if l.release != nil {
			l.release()
		}
		if !l.temporary {
			if err := jobfiles.Purge(ctx, l.folder, knownStatements(l)); err != nil {
				return err
			}
		}
		l.host.withSpares(ctx, l.folder.LeaveSpares)
		kept, err := l.folder.Purge(services.Outputs()...)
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

// withLock does work as one phase, while no other command changes the lab.
func withLock(ctx context.Context, folder workdir.Dir, title string, work func() error) error {
	unlock, err := folder.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return progress.Phase(ctx, title, work)
}

// knownStatements returns what the lab has run, oldest first. What cannot be read only makes more files doubtful.
func knownStatements(lab *Lab) []string {
	statements := lab.Files.InitSQL()
	entries, _ := journal.Read(lab.folder)
	history, _ := lab.folder.Read(flinkservice.HistoryFile)
	entries = append(entries, journal.ParseHistory(string(history))...)
	slices.SortStableFunc(entries, func(a, b journal.Entry) int { return a.Time.Compare(b.Time) })
	for _, entry := range entries {
		statements = append(statements, entry.Statement)
	}
	return statements
}
