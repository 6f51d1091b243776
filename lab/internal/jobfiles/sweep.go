package jobfiles

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/workdir"
)

// firstJarRecord holds when the lab first ran a jar, which can write a file of any name.
const firstJarRecord = "first-jar"

// Paths lists files below /data for a message.
func Paths(names []string) string {
	const most = 10
	list := "/data/" + strings.Join(slices.Sorted(slices.Values(names))[:min(len(names), most)], ", /data/")
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return list
}

// NoteJar records that the lab is about to run a jar.
func NoteJar(folder workdir.Dir) error {
	var first time.Time
	if err := folder.Load(firstJarRecord, &first); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return folder.Save(firstJarRecord, time.Now())
}

// Sweep does with each file below Flink's /data as decide says, and names those that it moves aside.
func Sweep(ctx context.Context, folder workdir.Dir, decide func(File) Action) error {
	result, err := sweep(folder, decide)
	if len(result.Names) > 0 {
		progress.Notice(ctx, "A job may have written %s. Moved to %s", Paths(result.Names), result.Folder)
	}
	return err
}

// Purge keeps what jobs wrote from reaching the next lab in this folder. The statements are all that the lab has run.
func Purge(ctx context.Context, folder workdir.Dir, statements []string) error {
	sinks := SinkFolders(statements)
	var firstJar time.Time
	ranJar := folder.Load(firstJarRecord, &firstJar) == nil
	return Sweep(ctx, folder, func(file File) Action {
		switch {
		case file.In("checkpoints", "savepoints"):
			return Stay // the purge itself tells Flink's from the user's
		case file.NamedBySink() && file.In(sinks...):
			return Delete
		case file.NamedLikeSink() || ranJar && file.Modified.After(firstJar):
			return MoveAside
		}
		return Stay
	})
}
