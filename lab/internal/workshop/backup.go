package workshop

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"time"

	"flinklab/lab/internal/repro"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workdir"
)

// backupPath returns where the copy of a file goes, and makes its folder.
func (f *workFolder) backupPath(name string) (string, error) {
	stamp := path.Join(backupFolder, time.Now().Format("2006-01-02-150405"))
	for attempt := 1; f.backup == ""; attempt++ {
		candidate := stamp
		if attempt > 1 {
			candidate = fmt.Sprint(stamp, "-", attempt)
		}
		if _, err := f.root.Lstat(candidate); err != nil {
			f.backup = candidate
		}
	}
	target := path.Join(f.backup, name)
	return target, f.root.MkdirAll(path.Dir(target), 0o700)
}

// moveToBackup moves a file, or whatever has its name, to the backup folder.
func (f *workFolder) moveToBackup(name string) error {
	target, err := f.backupPath(name)
	if err != nil {
		return err
	}
	return f.root.Rename(name, target)
}

// copyToBackup copies a file of the lab's folder to the backup folder. It skips all but regular files.
func (f *workFolder) copyToBackup(lab *os.Root, name string) error {
	if info, err := lab.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return err
	}
	target, err := f.backupPath(path.Join(clusterLink, name))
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

// backUpEdits copies the files that lab wrote and the attendee changed. The work folder must be the lab's folder.
func (f *workFolder) backUpEdits(lab *stack.Lab) error {
	edits, err := lab.Files.Edits()
	for _, edit := range edits {
		if edit.Change == workdir.Modified {
			err = errors.Join(err, f.copyToBackup(f.root, edit.Name))
		}
	}
	return err
}

// moveAllToBackup moves all files to the backup folder. It deletes the undo data, which is wrong for a new fault.
func (f *workFolder) moveAllToBackup() error {
	entries, err := fs.ReadDir(f.root.FS(), ".")
	for _, entry := range entries {
		if name := entry.Name(); name == repro.UndoFolder {
			err = errors.Join(err, f.root.RemoveAll(name))
		} else if name != backupFolder && name != ".lab" {
			err = errors.Join(err, f.moveToBackup(name))
		}
	}
	return err
}
