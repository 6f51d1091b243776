package workshop

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"time"

	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workdir"
)

// keptPath returns where the copy of a file goes, and makes its folder.
func (f *workFolder) keptPath(name string) (string, error) {
	stamp := path.Join(keptFolder, time.Now().Format("2006-01-02-150405"))
	for attempt := 1; f.kept == ""; attempt++ {
		candidate := stamp
		if attempt > 1 {
			candidate = fmt.Sprint(stamp, "-", attempt)
		}
		if _, err := f.root.Lstat(candidate); err != nil {
			f.kept = candidate
		}
	}
	target := path.Join(f.kept, name)
	return target, f.root.MkdirAll(path.Dir(target), 0o700)
}

// setAside moves a file, or whatever has its name, among the copies.
func (f *workFolder) setAside(name string) error {
	target, err := f.keptPath(name)
	if err != nil {
		return err
	}
	return f.root.Rename(name, target)
}

// keepCopy copies a file of the lab's folder among the copies. What is no plain file holds no work.
func (f *workFolder) keepCopy(lab *os.Root, name string) error {
	if info, err := lab.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return err
	}
	target, err := f.keptPath(path.Join(clusterLink, name))
	if err != nil {
		return err
	}
	from, err := lab.Open(name)
	if errors.Is(err, fs.ErrPermission) && lab.Chmod(name, 0o600) == nil {
		from, err = lab.Open(name) // making a file unreadable is one way to break a lab
	}
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := f.root.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

// keepEdits copies the files of a lab's own that have been changed.
func (f *workFolder) keepEdits(lab *stack.Lab) error {
	edits, err := lab.Files.Edits()
	for _, edit := range edits {
		if edit.Change == workdir.Modified {
			err = errors.Join(err, f.keepCopy(f.root, edit.Name))
		}
	}
	return err
}

// setAllAside empties the folder of all but its copies. The means to undo the old fault would undo the new one wrongly.
func (f *workFolder) setAllAside() error {
	entries, err := fs.ReadDir(f.root.FS(), ".")
	for _, entry := range entries {
		if name := entry.Name(); name == ".undo" {
			err = errors.Join(err, f.root.RemoveAll(name))
		} else if name != keptFolder && name != ".lab" {
			err = errors.Join(err, f.setAside(name))
		}
	}
	return err
}
