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

// fileState has a small file's content, and knows a large one by its size and time.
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
	if isJar(name) || info.Size() > largestFile {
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
		a, inBoth := s[name]
		b, inOther := other[name]
		return inBoth && inOther && a.size == b.size && a.mode == b.mode && a.modified.Equal(b.modified) && bytes.Equal(a.content, b.content)
	})
}
