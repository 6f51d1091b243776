package workdir

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Ownership says what becomes of the user's changes to a file.
type Ownership int

const (
	// Editable files keep the user's edits, and come back if deleted.
	Editable Ownership = iota
	// Removable files keep the user's edits, and stay deleted.
	Removable
	// Starter files are written only if they are missing.
	Starter
	// Generated files are lab's alone, and are always rewritten.
	Generated
)

// File is a file that a lab's folder should hold: Content, or a copy of Source.
type File struct {
	// Name is slash-separated and relative to the folder.
	Name      string
	Content   []byte
	Source    string
	Ownership Ownership
}

const (
	stagingDir   = ".lab/staging"
	copiedPrefix = "copy "
)

// fingerprint identifies what f should hold. Copies are large, so they go by
// size and time, which copying keeps.
func (f File) fingerprint() (string, error) {
	if f.Source == "" {
		return digest(f.Content), nil
	}
	return copyFingerprint(f.Source)
}

func copyFingerprint(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	return fmt.Sprint(copiedPrefix, info.Size(), " ", info.ModTime().UnixMicro()), nil
}

// holds reports whether the named file exists, and whether it has that fingerprint.
func (d Dir) holds(name, fingerprint string) (exists, same bool) {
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

// write puts f in place, whole or not at all, for its owner's eyes only.
func (d Dir) write(f File) error {
	target, staged := d.Path(f.Name), d.Path(stagingDir+"/"+rand.Text())
	err := errors.Join(os.MkdirAll(filepath.Dir(staged), 0o700), os.MkdirAll(filepath.Dir(target), 0o700))
	if err == nil {
		err = f.writeTo(staged)
	}
	if err == nil {
		err = os.Rename(staged, target)
	}
	if err != nil {
		_ = os.Remove(staged)
		return cannotWrite(err)
	}
	return nil
}

func (f File) writeTo(path string) error {
	if f.Source == "" {
		return os.WriteFile(path, f.Content, 0o600)
	}
	// A link lets all labs map one start-up archive. Other files must be independent copies.
	if f.Ownership == Generated && os.Link(f.Source, path) == nil {
		return nil
	}
	return Copy(f.Source, path)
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
