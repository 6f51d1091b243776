package workdir

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"
)

// Ownership says what happens to the user's changes to a file.
type Ownership int

const (
	// Editable files keep the user's edits, and come back if deleted.
	Editable Ownership = iota
	// Removable files keep the user's edits, and stay deleted.
	Removable
	// Starter files are written only if they are missing.
	Starter
	// Generated files belong to lab, and are always rewritten.
	Generated
)

// File is a file that a lab's folder should hold: Content, or a copy of Source.
type File struct {
	// Name is slash-separated and relative to the folder.
	Name      string
	Content   []byte
	Source    string
	Ownership Ownership
	// If Mode is 0, a replaced file keeps its mode and a new file is private.
	Mode fs.FileMode
}

// The modes of a file that a container reads under a user of its own. The folders above it stay private.
const (
	Readable fs.FileMode = 0o644
	Runnable fs.FileMode = 0o755
)

const (
	stagingDir   = ".lab/staging"
	copiedPrefix = "copy "
)

// fingerprint identifies what f should hold. Copies are large, so they are identified by their
// size and modification time, which copying keeps.
func (f File) fingerprint() (string, error) {
	if f.Source == "" {
		return digest(f.Content), nil
	}
	return copyFingerprint(f.Source)
}

// isCopy reports whether f must be an independent copy of Source. A generated file may be a hard link instead.
func (f File) isCopy() bool { return f.Source != "" && f.Ownership != Generated }

func copyFingerprint(file string) (string, error) {
	info, err := os.Stat(file)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(copiedPrefix, info.Size(), " ", info.ModTime().UnixMicro()), nil
}

// compare reports whether the named file exists, and whether it has that fingerprint.
func (d Dir) compare(name, fingerprint string) (exists, same bool) {
	var found string
	var err error
	if strings.HasPrefix(fingerprint, copiedPrefix) {
		found, err = copyFingerprint(d.Path(name))
	} else {
		var content []byte
		content, err = os.ReadFile(d.Path(name))
		found = digest(content)
	}
	return !errors.Is(err, fs.ErrNotExist), err == nil && found == fingerprint
}

// withRoot calls act with an os.Root of the folder. Containers can create links there, and an os.Root
// does not follow a link that leads outside.
func (d Dir) withRoot(act func(*os.Root) error) error {
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return err
	}
	defer root.Close()
	return act(root)
}

// Read returns the content of the named file.
func (d Dir) Read(name string) (content []byte, err error) {
	err = d.withRoot(func(root *os.Root) (err error) {
		content, err = root.ReadFile(name)
		return err
	})
	return content, err
}

// Remove deletes the named file or folder, if it is there.
func (d Dir) Remove(name string) error {
	return d.withRoot(func(root *os.Root) error { return root.RemoveAll(name) })
}

// Put writes f atomically.
func (d Dir) Put(f File) error {
	old, err := os.Lstat(d.Path(f.Name))
	if f.Mode == 0 && err == nil && old.Mode().IsRegular() {
		f.Mode = old.Mode().Perm()
	}
	return d.place(f.Name, f.writeTo)
}

// place lets stage create a file at a temporary path, and then renames that file to name.
func (d Dir) place(name string, stage func(staged string) error) error {
	staged := stagingDir + "/" + rand.Text()
	err := os.MkdirAll(d.Path(stagingDir), 0o700)
	if err == nil {
		err = stage(d.Path(staged))
	}
	if err == nil {
		err = d.withRoot(func(root *os.Root) error {
			return errors.Join(root.MkdirAll(path.Dir(name), 0o700), root.Rename(staged, name))
		})
	}
	if err != nil {
		_ = os.Remove(d.Path(staged))
		return CannotWrite(err)
	}
	return nil
}

func (f File) writeTo(target string) error {
	if f.Source == "" {
		return errors.Join(os.WriteFile(target, f.Content, 0o600), os.Chmod(target, cmp.Or(f.Mode, 0o600)))
	}
	// A link lets all labs map one start-up archive. Other files must be independent copies.
	if !f.isCopy() && os.Link(f.Source, target) == nil {
		return nil
	}
	return Copy(f.Source, target)
}

// Copy copies a file, keeping its time and whether it can be run.
func Copy(source, target string) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return err
	}
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600|info.Mode()&0o100)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close(), os.Chtimes(target, time.Time{}, info.ModTime()))
}

// Append adds to the end of one of lab's own records.
func (d Dir) Append(name string, content []byte) error {
	file, err := os.OpenFile(d.Path(name), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
