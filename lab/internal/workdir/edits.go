package workdir

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
)

// AsideFolder holds files that may be a job's or the user's. No container sees it.
const AsideFolder = "set-aside"

// Change is how a file differs from what lab wrote.
type Change string

// The ways a file can differ.
const (
	Added    Change = "added"
	Modified Change = "modified"
	Deleted  Change = "deleted"
)

// Edit is a file that the user added, changed or deleted.
type Edit struct {
	Name   string
	Change Change
}

// isOutput reports whether lab or its containers write the named file or folder while a lab runs.
func isOutput(name string, outputs []string) bool {
	return name == ".lab" || slices.ContainsFunc(outputs, func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

// classify splits the folder's content into lab's own and the user's edits.
func (d Dir) classify(outputs []string) (own []string, edits []Edit, err error) {
	written, err := d.manifest()
	if err != nil {
		return nil, nil, err
	}
	for _, name := range written.names() {
		switch exists, same := d.compare(name, written[name]); {
		case same:
			own = append(own, name)
		case exists:
			edits = append(edits, Edit{name, Modified})
		default:
			edits = append(edits, Edit{name, Deleted})
		}
	}
	err = fs.WalkDir(os.DirFS(string(d)), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name == AsideFolder && entry.IsDir():
			return fs.SkipDir
		case isOutput(name, outputs):
			own = append(own, name)
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && written[name] == "":
			edits = append(edits, Edit{name, Added})
		}
		return nil
	})
	return own, edits, err
}

// Edits lists how the folder differs from what lab wrote. Outputs are patterns for what containers write.
func (d Dir) Edits(outputs ...string) ([]Edit, error) {
	_, edits, err := d.classify(outputs)
	return edits, err
}

// isUsersOwn reports whether an edit is the user's own work, and not just a change to lab's configuration.
func (e Edit) isUsersOwn() bool {
	return e.Change == Added || e.Change == Modified && (path.Ext(e.Name) == ".sql" || path.Ext(e.Name) == ".jar")
}

// Purge deletes what lab made, and returns the names of the user's files, which it leaves.
// Outputs are patterns for what containers write.
func (d Dir) Purge(outputs ...string) (kept []string, err error) {
	own, edits, err := d.classify(outputs)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for _, edit := range edits {
		if edit.isUsersOwn() {
			kept = append(kept, edit.Name)
		} else {
			own = append(own, edit.Name)
		}
	}
	// The records go last, so that an interrupted purge can be repeated.
	own = append(slices.DeleteFunc(own, func(name string) bool { return name == ".lab" }), ".lab")
	for _, name := range own {
		if err := d.Remove(name); err != nil && !d.IsBehindLink(name) {
			return nil, CannotWrite(err)
		}
	}
	d.removeEmpty(".")
	if info, err := os.Lstat(d.Path(AsideFolder)); err == nil && info.IsDir() {
		kept = append(kept, AsideFolder)
	}
	return kept, nil
}

// IsBehindLink reports whether one of the folders above the named file has been replaced by a link.
func (d Dir) IsBehindLink(name string) bool {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		if info, err := os.Lstat(d.Path(folder)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return true
		}
	}
	return false
}

func (d Dir) removeEmpty(folder string) {
	entries, _ := os.ReadDir(d.Path(folder))
	for _, entry := range entries {
		if entry.IsDir() {
			d.removeEmpty(path.Join(folder, entry.Name()))
		}
	}
	_ = os.Remove(d.Path(folder)) // fails, as it should, unless the folder is empty
}
