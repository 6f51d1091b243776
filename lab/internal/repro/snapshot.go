package repro

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"time"
)

// snapshot is the state of the services' folders, by path in the lab's folder.
type snapshot map[string]fileState

// fileState holds a small file's content. For a jar or a large file it holds only the size and time.
type fileState struct {
	content  []byte
	size     int64
	modified time.Time
	mode     fs.FileMode
}

func takeSnapshot(root *os.Root, services []string) (snapshot, error) {
	files := snapshot{}
	visit := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "log":
			return fs.SkipDir
		case !entry.Type().IsRegular():
			return nil
		}
		files[name], err = stateOf(root, name)
		return err
	}
	for _, service := range services {
		if err := fs.WalkDir(root.FS(), service, visit); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func stateOf(root *os.Root, name string) (fileState, error) {
	info, err := root.Stat(name)
	if err != nil {
		return fileState{}, err
	}
	state := fileState{size: info.Size(), mode: info.Mode().Perm()}
	if isJar(name) || info.Size() > maxFileSize {
		state.modified = info.ModTime()
		return state, nil
	}
	// An unreadable file is one of the faults, and its mode tells it from the readable one.
	if state.content, err = root.ReadFile(name); errors.Is(err, fs.ErrPermission) {
		err = nil
	}
	return state, err
}

func isJar(name string) bool { return path.Ext(name) == ".jar" }

// changed lists, in order, the files that are not the same in both snapshots.
func (s snapshot) changed(other snapshot) []string {
	all := maps.Clone(s)
	maps.Copy(all, other)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool {
		a, inThis := s[name]
		b, inOther := other[name]
		return inThis && inOther && a.equal(b)
	})
}

func (f fileState) equal(other fileState) bool {
	return f.size == other.size && f.mode == other.mode &&
		f.modified.Equal(other.modified) && bytes.Equal(f.content, other.content)
}
