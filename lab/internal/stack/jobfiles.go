package stack

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/workdir"
)

// firstJarRecord holds when the lab first ran a jar, which can write a file of any name.
const firstJarRecord = "first-jar"

var (
	createTable = regexp.MustCompile(`(?i)\b(?:CREATE|REPLACE)\s+(?:TEMPORARY\s+)?TABLE\s+` +
		`(?:IF\s+NOT\s+EXISTS\s+)?([^\s(]+)`)
	asSelect   = regexp.MustCompile(`(?i)'\s*\)\s*AS\b`)
	insertInto = regexp.MustCompile(`(?i)\bINSERT\s+(INTO|OVERWRITE)\s+(?:TABLE\s+)?([^\s(/]+)\s*(/\*\+(?s:.*?)\*/)?`)
	likeTable  = regexp.MustCompile(`(?i)\bLIKE\s+([^\s(;']+)`)
	pathOption = regexp.MustCompile(`'path'\s*=\s*'([^']*)'`)
)

// sink is the path of a table that a statement writes to.
type sink struct {
	path        string
	overwritten bool
}

func sinksOf(statements []string) (sinks []sink) {
	pathOf := map[string]string{}
	for _, statement := range statements {
		if table := createTable.FindStringSubmatch(statement); table != nil {
			location := ""
			if option := pathOption.FindStringSubmatch(statement); option != nil {
				location = option[1]
			} else if like := likeTable.FindStringSubmatch(statement); like != nil {
				location = pathOf[tableName(like[1])]
			}
			if pathOf[tableName(table[1])] = location; asSelect.MatchString(statement) {
				sinks = append(sinks, sink{path: location})
			}
		}
		for _, insert := range insertInto.FindAllStringSubmatch(statement, -1) {
			location := pathOf[tableName(insert[2])]
			if option := pathOption.FindStringSubmatch(insert[3]); option != nil {
				location = option[1]
			}
			sinks = append(sinks, sink{location, strings.EqualFold(insert[1], "OVERWRITE")})
		}
	}
	return sinks
}

// SinkFolders returns the folders below /data that the statements, run in this order, write to.
func SinkFolders(statements []string) (folders []string) {
	for _, s := range sinksOf(statements) {
		if folder := DataFolder(s.path); folder != "" {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// Overwritten returns the files that an INSERT OVERWRITE among the statements may delete.
func Overwritten(lab *Lab, statements []string, files []workdir.DataFile) (names []string) {
	sinks := sinksOf(append(initialStatements(lab), statements...))
	for _, file := range files {
		deletes := func(s sink) bool {
			return s.overwritten && (containerPath(s.path) == "/data" || file.In(DataFolder(s.path)))
		}
		if !file.IsDir && slices.ContainsFunc(sinks, deletes) {
			names = append(names, file.Name)
		}
	}
	return names
}

func containerPath(location string) string { return path.Clean(strings.TrimPrefix(location, "file:")) }

func tableName(identifier string) string {
	name := strings.TrimPrefix(strings.ReplaceAll(identifier, "`", ""), "default_catalog.")
	return strings.TrimPrefix(name, "default_database.")
}

// DataFolder returns what follows /data/ in a path or file: URL of Flink's containers, or "" for any other text.
func DataFolder(location string) string {
	if folder, below := strings.CutPrefix(containerPath(location), "/data/"); below {
		return folder
	}
	return ""
}

// SweepData gives each file below Flink's /data its fate, and names those that it moves aside.
func SweepData(ctx context.Context, lab *Lab, fateOf func(workdir.DataFile) workdir.Fate) error {
	swept, err := lab.folder.Sweep(fateOf)
	if len(swept.Names) > 0 {
		progress.Notice(ctx, "A job may have written %s. Moved to %s", DataPaths(swept.Names), swept.Folder)
	}
	return err
}

// DataPaths lists files below /data for a message.
func DataPaths(names []string) string {
	const most = 10
	list := "/data/" + strings.Join(slices.Sorted(slices.Values(names))[:min(len(names), most)], ", /data/")
	if len(names) > most {
		list += fmt.Sprintf(" and %d more", len(names)-most)
	}
	return list
}

func noteJar(folder workdir.Dir) error {
	var first time.Time
	if err := folder.Load(firstJarRecord, &first); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return folder.Save(firstJarRecord, time.Now())
}

// purgeJobFiles keeps what jobs wrote from reaching the next lab of this name.
func purgeJobFiles(ctx context.Context, lab *Lab) error {
	sinks := SinkFolders(knownStatements(lab))
	var firstJar time.Time
	ranJar := lab.folder.Load(firstJarRecord, &firstJar) == nil
	return SweepData(ctx, lab, func(file workdir.DataFile) workdir.Fate {
		switch {
		case file.In("checkpoints", "savepoints"):
			return workdir.Stay // the purge itself tells Flink's from the user's
		case file.NamedBySink() && file.In(sinks...):
			return workdir.Delete
		case file.NamedLikeSink() || ranJar && file.Modified.After(firstJar):
			return workdir.MoveAside
		}
		return workdir.Stay
	})
}

func initialStatements(lab *Lab) (statements []string) {
	initial, _ := lab.initStatements()
	for _, statement := range initial {
		statements = append(statements, statement.Text)
	}
	return statements
}

// knownStatements returns what the lab has run, oldest first. What cannot be read only makes more files doubtful.
func knownStatements(lab *Lab) []string {
	statements := initialStatements(lab)
	journal, _ := lab.Journal()
	history, _ := lab.folder.Read(HistoryFile)
	journal = append(journal, ParseHistory(string(history))...)
	slices.SortStableFunc(journal, func(a, b JournalEntry) int { return a.Time.Compare(b.Time) })
	for _, entry := range journal {
		statements = append(statements, entry.Statement)
	}
	return statements
}
