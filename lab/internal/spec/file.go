package spec

import (
	"io/fs"
	"path"
)

// File is a file or folder that a step names. Loading has checked that it exists and may be read.
type File struct {
	// Name is the path as it was written, and empty if the step names no file.
	Name string
	// Path is the absolute path on disk, and empty for a file that ships in the binary.
	Path string

	root   fs.FS
	inRoot string
}

// IsZero reports whether no file is named.
func (f File) IsZero() bool { return f.Name == "" }

// Open opens the file.
func (f File) Open() (fs.File, error) { return f.root.Open(f.inRoot) }

// FS returns the contents of the folder.
func (f File) FS() (fs.FS, error) { return fs.Sub(f.root, path.Clean(f.inRoot)) }

// MarshalYAML writes the name alone.
func (f File) MarshalYAML() (any, error) { return f.Name, nil }
