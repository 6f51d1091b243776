package workdir

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"time"
)

const (
	// flinkData is the folder that Flink's containers have as /data. The user puts files there, and so do jobs.
	flinkData = "data/flink"
	// AsideFolder holds files that may be a job's or the user's. No container sees it.
	AsideFolder = "set-aside"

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

// DataFile is a file or folder below Flink's /data.
type DataFile struct {
	// Name is slash-separated and relative to /data.
	Name     string
	IsDir    bool
	Modified time.Time
}

// NamedBySink reports whether the file has exactly a name that Flink's file sinks give.
func (f DataFile) NamedBySink() bool {
	if f.IsDir {
		return stagingFolder.MatchString(f.Name)
	}
	return sinkFile.MatchString(path.Base(f.Name))
}

// NamedLikeSink is also true of names that only begin so. Such a file may be a jar's, or the user's copy.
func (f DataFile) NamedLikeSink() bool {
	return f.NamedBySink() || likeSinkFile.MatchString(f.Name) || stagingFolder.MatchString(f.Name)
}

// StateOf returns the start of the id of the job whose checkpoints or savepoint the file is part of, or "".
func (f DataFile) StateOf() string {
	if match := stateFolder.FindStringSubmatch(f.Name); match != nil {
		return match[1] + match[2]
	}
	return ""
}

// In reports whether the file is one of the folders, or below one.
func (f DataFile) In(folders ...string) bool {
	for _, folder := range folders {
		if f.Name == folder || strings.HasPrefix(f.Name, folder+"/") {
			return true
		}
	}
	return false
}

// DataFiles lists what is below Flink's /data, each folder before its content. It follows no link.
func (d Dir) DataFiles() (files []DataFile, err error) {
	if d.isBehindLink(flinkData + "/x") {
		return nil, nil
	}
	err = fs.WalkDir(os.DirFS(d.Path(flinkData)), ".", func(name string, entry fs.DirEntry, err error) error {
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
		files = append(files, DataFile{name, entry.IsDir(), info.ModTime()})
		return nil
	})
	return files, err
}

// Fate is what becomes of a DataFile.
type Fate int

// The fates. A folder that is not to stay is removed only if it ends up empty.
const (
	Stay Fate = iota
	Delete
	MoveAside
)

// Swept is what Sweep has moved aside.
type Swept struct {
	// Folder is the path on the host below which the Names now are.
	Folder string
	Names  []string
}

// Sweep gives each file below Flink's /data its fate.
func (d Dir) Sweep(fateOf func(DataFile) Fate) (swept Swept, err error) {
	files, err := d.DataFiles()
	if err != nil || len(files) == 0 {
		return swept, err
	}
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return swept, err
	}
	defer root.Close()
	aside := path.Join(AsideFolder, time.Now().Format("2006-01-02-150405.000000"))
	swept.Folder = d.Path(aside)
	for i := len(files) - 1; i >= 0; i-- {
		file := files[i]
		from, to := path.Join(flinkData, file.Name), path.Join(aside, file.Name)
		switch fate := fateOf(file); {
		case fate == Stay:
		case file.IsDir:
			_ = root.Remove(from) // fails, as it should, unless the folder is empty
		case fate == Delete:
			err = root.Remove(from)
		default:
			if err = errors.Join(root.MkdirAll(path.Dir(to), 0o700), root.Rename(from, to)); err == nil {
				swept.Names = append(swept.Names, file.Name)
			}
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return swept, cannotWrite(err)
		}
	}
	return swept, nil
}
