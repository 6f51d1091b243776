package workdir

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// A purged lab leaves its untouched copies in a folder of spares, from which the
// next new lab takes them. Moving them saves writing a gigabyte, about a sixth of a start.

// sparesRecord maps the copies that a new lab began with to their names as spares.
// It is written once, and no container can reach it, so its modification time is when the lab was created.
const sparesRecord = "spares"

// TakeSpares moves the copies that a new lab needs out of the folder of spares. Apply copies the ones not found.
func (p *Plan) TakeSpares(folder string) {
	if len(p.spares) == 0 || p.recordPending() != nil {
		return
	}
	p.write = slices.DeleteFunc(p.write, func(file File) bool {
		spare, wanted := p.spares[file.Name]
		if !wanted {
			return false
		}
		err := p.dir.place(file.Name, func(staged string) error {
			if err := os.Rename(filepath.Join(folder, spare), staged); err != nil {
				return err
			}
			if found, _ := copyFingerprint(staged); found != p.manifest[file.Name] {
				return errors.New("the spare is damaged")
			}
			return nil
		})
		return err == nil
	})
}

// LeaveSpares replaces the folder's spares with the copies that nothing has touched since
// the lab was made. The lab must have no containers. A copy that cannot be moved stays.
func (d Dir) LeaveSpares(folder string) {
	var spares map[string]string
	made, err := os.Stat(d.Path(recordName(sparesRecord)))
	if err != nil || d.Load(sparesRecord, &spares) != nil {
		return
	}
	wanted := slices.Collect(maps.Values(spares))
	older, _ := fs.Glob(os.DirFS(folder), "*") // fails only on a bad pattern
	for _, spare := range older {
		if !slices.Contains(wanted, spare) {
			_ = os.Remove(filepath.Join(folder, spare))
		}
	}
	for name, spare := range spares {
		if !d.IsBehindLink(name) && untouchedSince(d.Path(name), made.ModTime()) {
			_ = os.Rename(d.Path(name), filepath.Join(folder, spare))
		}
	}
}
