package jobfiles

import (
	"path"
	"slices"
	"strings"

	"flinklab/lab/internal/sqltext"
)

// sink is the path of a table that a statement writes to.
type sink struct {
	path        string
	overwritten bool
}

func sinksOf(statements []string) (sinks []sink) {
	pathOf := map[string]string{}
	for _, statement := range statements {
		parsed := sqltext.Parse(statement)
		if parsed.Object.Type == "TABLE" && (parsed.Keyword == "CREATE" || parsed.Keyword == "REPLACE") {
			location, found := parsed.Options.Get("path")
			if !found {
				location = pathOf[parsed.Like.Key()]
			}
			pathOf[parsed.Object.Name.Key()] = location
			if parsed.AsSelect {
				sinks = append(sinks, sink{path: location})
			}
		}
		for _, target := range parsed.Targets {
			location, found := target.Options.Get("path")
			if !found {
				location = pathOf[target.Table.Key()]
			}
			sinks = append(sinks, sink{location, target.Overwrite})
		}
	}
	return sinks
}

// SinkFolders returns the folders below /data that the statements, run in this order, write to.
func SinkFolders(statements []string) (folders []string) {
	for _, s := range sinksOf(statements) {
		if folder := FolderOf(s.path); folder != "" {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// Overwritten returns the files that an INSERT OVERWRITE among the statements may delete.
func Overwritten(statements []string, files []File) (names []string) {
	sinks := sinksOf(statements)
	for _, file := range files {
		deletes := func(s sink) bool {
			return s.overwritten && (containerPath(s.path) == "/data" || file.In(FolderOf(s.path)))
		}
		if !file.IsDir && slices.ContainsFunc(sinks, deletes) {
			names = append(names, file.Name)
		}
	}
	return names
}

func containerPath(location string) string { return path.Clean(strings.TrimPrefix(location, "file:")) }

// FolderOf returns what follows /data/ in a path or file: URL of Flink's containers, or "" for any other text.
func FolderOf(location string) string {
	if folder, below := strings.CutPrefix(containerPath(location), "/data/"); below {
		return folder
	}
	return ""
}
