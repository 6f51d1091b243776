package workdir

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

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
func isOutput(name string) bool {
	return slices.ContainsFunc([]string{
		".lab", "data/kafka-*", "data/kdc-*", "data/flink/clients",
		"data/flink/checkpoints/" + strings.Repeat("[0-9a-f]", 32), "data/flink/savepoints/savepoint-??????-????????????",
		"jobmanager/log", "taskmanager*/log", "sql-client/log", "sql-client/sql-history",
	}, func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

// survey sorts the folder's content into lab's own and the user's edits.
func (d Dir) survey() (own []string, edits []Edit, err error) {
	written, err := d.manifest()
	if err != nil {
		return nil, nil, err
	}
	for _, name := range written.names() {
		switch exists, same := d.holds(name, written[name]); {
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
		case isOutput(name):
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

// Edits lists how the folder differs from what lab wrote.
func (d Dir) Edits() ([]Edit, error) {
	_, edits, err := d.survey()
	return edits, err
}

// isUsersOwn reports whether an edit leaves a file that is the user's rather than a tweak of lab's.
func (e Edit) isUsersOwn() bool {
	return e.Change == Added || e.Change == Modified && (path.Ext(e.Name) == ".sql" || path.Ext(e.Name) == ".jar")
}

// Purge deletes what lab made, and returns the names of the user's files, which it leaves.
func (d Dir) Purge() (kept []string, err error) {
	own, edits, err := d.survey()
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
		if err := d.Remove(name); err != nil && !d.isBehindLink(name) {
			return nil, cannotWrite(err)
		}
	}
	d.removeEmpty(".")
	if info, err := os.Lstat(d.Path(AsideFolder)); err == nil && info.IsDir() {
		kept = append(kept, AsideFolder)
	}
	return kept, nil
}

// isBehindLink reports whether one of the folders above the named file has been replaced by a link.
func (d Dir) isBehindLink(name string) bool {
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
