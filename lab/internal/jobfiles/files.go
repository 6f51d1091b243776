// Package jobfiles tells the files that jobs wrote below Flink's /data from the user's own, and cleans them up.
package jobfiles

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"time"

	flinkservice "flinklab/lab/internal/services/flink"
	"flinklab/lab/internal/workdir"
)

const (
	uuid = `[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`
	// partName ends in one way for a streaming job, and in another for a batch job.
	partName = `part-` + uuid + `-(\d+-\d+|task-\d+-file-\d+)`
)

var (
	sinkFile = regexp.MustCompile(`^((compacted-|\.uncompacted-)?` + partName +
		`|\.(compacted-|\.uncompacted-)?` + partName + `\.inprogress\.` + uuid + `|_SUCCESS)$`)
	stagingFolder = regexp.MustCompile(`(^|/)\.staging_\d+`)
	likeSinkFile  = regexp.MustCompile(`(^|/)\.*((un)?compacted-)?part-` + uuid + `-[^/]+$`)
	stateFolder   = regexp.MustCompile(`(?:^|/)(?:([0-9a-f]{32})|savepoint-([0-9a-f]{6})-[0-9a-f]{12})(?:/|$)`)
)

// File is a file or folder below Flink's /data.
type File struct {
	// Name is slash-separated and relative to /data.
	Name     string
	IsDir    bool
	Modified time.Time
}

// NamedBySink reports whether the file has exactly a name that Flink's file sinks give.
func (f File) NamedBySink() bool {
	if f.IsDir {
		return stagingFolder.MatchString(f.Name)
	}
	return sinkFile.MatchString(path.Base(f.Name))
}

// NamedLikeSink is also true of names that only begin so. Such a file may be a jar's, or the user's copy.
func (f File) NamedLikeSink() bool {
	return f.NamedBySink() || likeSinkFile.MatchString(f.Name) || stagingFolder.MatchString(f.Name)
}

// StateOf returns the start of the id of the job whose checkpoints or savepoint the file is part of, or "".
func (f File) StateOf() string {
	if match := stateFolder.FindStringSubmatch(f.Name); match != nil {
		return match[1] + match[2]
	}
	return ""
}

// In reports whether the file is one of the folders, or below one.
func (f File) In(folders ...string) bool {
	for _, folder := range folders {
		if f.Name == folder || strings.HasPrefix(f.Name, folder+"/") {
			return true
		}
	}
	return false
}

// List lists what is below Flink's /data, each folder before its content. It follows no link.
func List(d workdir.Dir) (files []File, err error) {
	if d.IsBehindLink(flinkservice.DataDir + "/x") {
		return nil, nil
	}
	data := os.DirFS(d.Path(flinkservice.DataDir))
	err = fs.WalkDir(data, ".", func(name string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		switch {
		case errors.Is(err, fs.ErrNotExist) || name == ".":
			return nil // a running job deletes its old checkpoints
		case err != nil:
			return err
		case name == "clients" && entry.IsDir():
			return fs.SkipDir // lab's own
		}
		files = append(files, File{name, entry.IsDir(), info.ModTime()})
		return nil
	})
	return files, err
}

// Action is what becomes of a File.
type Action int

// The actions. A folder that is not to stay is removed only if it ends up empty.
const (
	Stay Action = iota
	Delete
	MoveAside
)

// moved is what sweep has moved aside.
type moved struct {
	// Folder is the path on the host below which the Names now are.
	Folder string
	Names  []string
}

// sweep does with each file below Flink's /data as decide says.
func sweep(d workdir.Dir, decide func(File) Action) (result moved, err error) {
	files, err := List(d)
	if err != nil || len(files) == 0 {
		return result, err
	}
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return result, err
	}
	defer root.Close()
	aside := path.Join(workdir.AsideFolder, time.Now().Format("2006-01-02-150405.000000"))
	result.Folder = d.Path(aside)
	for i := len(files) - 1; i >= 0; i-- {
		file := files[i]
		from, to := path.Join(flinkservice.DataDir, file.Name), path.Join(aside, file.Name)
		switch action := decide(file); {
		case action == Stay:
		case file.IsDir:
			_ = root.Remove(from) // fails, as it should, unless the folder is empty
		case action == Delete:
			err = root.Remove(from)
		default:
			if err = errors.Join(root.MkdirAll(path.Dir(to), 0o700), root.Rename(from, to)); err == nil {
				result.Names = append(result.Names, file.Name)
			}
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return result, workdir.CannotWrite(err)
		}
	}
	return result, nil
}
