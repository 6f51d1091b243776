package workshop

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
)

// What lab itself keeps in a work folder.
const (
	// clusterLink leads to the lab's folder.
	clusterLink = "cluster"
	// backupFolder holds a folder of copies for each command that replaced the attendee's files.
	backupFolder = "kept"
	// lessonCopy is the current lesson, for the attendee's editor.
	lessonCopy = "LESSON.md"
)

// workFolder is where the attendee's files are. No write leaves it, even through a link.
type workFolder struct {
	root *os.Root
	// backup is this command's folder in backupFolder, once it has one.
	backup string
}

// inFolder runs work on a work folder, which it creates if needed, and then says where any backups are.
func inFolder(ctx context.Context, dir string, work func(*workFolder) error) error {
	var root *os.Root
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		root, err = os.OpenRoot(dir)
	}
	if err != nil {
		return problem.Env("cannot use the work folder: %w", err).
			Try("Name another with `lab workshop start NAME --dir FOLDER`.")
	}
	defer root.Close()
	folder := &workFolder{root: root}
	err = work(folder)
	if folder.backup != "" {
		progress.Notice(ctx, "Your files, as they were, are in %s", filepath.Join(dir, folder.backup))
	}
	return err
}

// put writes files. It first backs up any file that it replaces, unless isProvided says that lab wrote it.
func (f *workFolder) put(files fileSet, isProvided func(name string, content []byte) bool) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		found, err := f.read(name)
		if f.has(name) && (err != nil || files[name] == nil || !isProvided(name, found)) {
			if err := f.moveToBackup(name); err != nil {
				return err
			}
		}
		if files[name] == nil {
			continue
		}
		content, err := files.read(name)
		if err != nil {
			return err
		}
		if err := f.write(name, content); err != nil {
			return err
		}
	}
	return nil
}

func (f *workFolder) read(name string) ([]byte, error) { return fileSet{name: f.root.FS()}.read(name) }

func (f *workFolder) write(name string, content []byte) error {
	err := errors.Join(f.root.MkdirAll(path.Dir(name), 0o700), f.root.WriteFile(name, content, 0o600))
	if err != nil {
		return problem.Env("cannot write the work folder: %w", err).
			Try("Free some disk space or fix the permissions, and run the command again.")
	}
	return nil
}

// writeLesson ends the copy with a checksum, which later shows whether the attendee has added notes.
func (f *workFolder) writeLesson(page string) error {
	const mark = "\n<!-- lab "
	withChecksum := func(text string) string {
		return fmt.Sprintf("%s%s%08x -->\n", text, mark, crc32.ChecksumIEEE([]byte(text)))
	}
	found, _ := f.read(lessonCopy)
	text, _, _ := strings.Cut(string(found), mark)
	if f.has(lessonCopy) && withChecksum(text) != string(found) {
		if err := f.moveToBackup(lessonCopy); err != nil {
			return err
		}
	}
	return f.write(lessonCopy, []byte(withChecksum(page)))
}

func (f *workFolder) has(name string) bool {
	_, err := f.root.Lstat(name)
	return err == nil
}

// link makes the link to the lab's folder. Windows lets few users make one.
func (f *workFolder) link(ctx context.Context, labDir string) {
	switch target, err := f.root.Readlink(clusterLink); {
	case target == labDir:
		return
	case err == nil:
		_ = f.root.Remove(clusterLink) // if it stays, making the new one fails below
	}
	if err := f.root.Symlink(labDir, clusterLink); err != nil {
		progress.Notice(ctx, "The link %s could not be made. Where a lesson says %[1]s/, use %s.", clusterLink, labDir)
	}
}
