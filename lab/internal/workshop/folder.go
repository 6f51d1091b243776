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
	// keptFolder holds a folder of copies for each command that replaced the attendee's files.
	keptFolder = "kept"
	// lessonCopy is the current lesson, for the attendee's editor.
	lessonCopy = "LESSON.md"
)

// workFolder is where the attendee's files are. No write leaves it, even through a link.
type workFolder struct {
	root *os.Root
	// kept is this command's folder of copies, once it has one.
	kept string
}

// inFolder runs work on a work folder, which it makes if need be, and then tells of any copies.
func inFolder(ctx context.Context, dir string, work func(*workFolder) error) error {
	var root *os.Root
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		root, err = os.OpenRoot(dir)
	}
	if err != nil {
		return problem.Env("cannot use the work folder: %w", err).Try("Name another with `lab workshop start NAME --dir FOLDER`.")
	}
	defer root.Close()
	folder := &workFolder{root: root}
	err = work(folder)
	if folder.kept != "" {
		progress.Notice(ctx, "Your files, as they were, are in %s", filepath.Join(dir, folder.kept))
	}
	return err
}

// put writes files. What has the name of one is first set aside, unless given says that lab put it there.
func (f *workFolder) put(files fileSet, given func(name string, content []byte) bool) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if found, err := f.read(name); f.has(name) && (err != nil || files[name] == nil || !given(name, found)) {
			if err := f.setAside(name); err != nil {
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
	if err := errors.Join(f.root.MkdirAll(path.Dir(name), 0o700), f.root.WriteFile(name, content, 0o600)); err != nil {
		return problem.Env("cannot write the work folder: %w", err).Try("Free some disk space or fix the permissions, and run the command again.")
	}
	return nil
}

// writeLesson ends the copy with a checksum, by which it tells one that has the attendee's notes in it.
func (f *workFolder) writeLesson(page string) error {
	const mark = "\n<!-- lab "
	sealed := func(text string) string {
		return fmt.Sprintf("%s%s%08x -->\n", text, mark, crc32.ChecksumIEEE([]byte(text)))
	}
	found, _ := f.read(lessonCopy)
	text, _, _ := strings.Cut(string(found), mark)
	if f.has(lessonCopy) && sealed(text) != string(found) {
		if err := f.setAside(lessonCopy); err != nil {
			return err
		}
	}
	return f.write(lessonCopy, []byte(sealed(page)))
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
