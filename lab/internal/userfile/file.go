// Package userfile finds the files that a lab file or a scenario names, and keeps a
// scenario from reading outside the folders that it is allowed.
package userfile

import (
	"io/fs"
	"path"

	"flinklab/lab/internal/problem"
)

// File is a file or folder that a document names. Loading has checked that it exists and may be read.
type File struct {
	// Name is the path as it was written, and empty if the document names no file.
	Name string
	// Path is the absolute path on disk, and empty for a file that ships in the binary.
	Path string

	// shown is the path from the working directory, for messages.
	shown  string
	root   fs.FS
	inRoot string
}

// IsZero reports whether no file is named.
func (f File) IsZero() bool { return f.Name == "" }

// Open opens the file.
func (f File) Open() (fs.File, error) { return f.root.Open(f.inRoot) }

// FS returns the contents of the folder.
func (f File) FS() (fs.FS, error) { return fs.Sub(f.root, f.inRoot) }

// MarshalYAML writes the name alone.
func (f File) MarshalYAML() (any, error) { return f.Name, nil }

// String returns the path to show in messages.
func (f File) String() string { return f.shown }

// Found reports whether the file is named and exists.
func (f File) Found() bool { return f.root != nil }

// Find returns the file that a document in folder calls name, or the subfolder if wantFolder is set.
func Find(folder Folder, name string, wantFolder bool) (File, error) {
	missing := File{Name: name}
	file, err := folder.Locate(name)
	if err != nil {
		return missing, err
	}
	info, err := fs.Stat(file.root, file.inRoot)
	switch {
	case err != nil:
		return missing, Unreadable(file.shown, err)
	case wantFolder && !info.IsDir():
		return missing, problem.Input("%s is not a folder", file)
	case !wantFolder && !info.Mode().IsRegular():
		return missing, problem.Input("%s is not a plain file", file)
	}
	return file, nil
}

// Has fails unless the folder holds the named file.
func (f File) Has(name string) error {
	if _, err := fs.Stat(f.root, path.Join(f.inRoot, name)); err != nil {
		return Unreadable(path.Join(f.shown, name), err)
	}
	return nil
}
