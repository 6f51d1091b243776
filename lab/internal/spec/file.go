package spec

import (
	"io/fs"

	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/problem"
)

// File is a file or folder that a step names. Loading has checked that it exists and may be read.
type File struct {
	// Name is the path as it was written, and empty if the step names no file.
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

func (d *Document) storeFile(node *yaml.Node, file *File, f field) error {
	name, err := textOf(node, f)
	if err != nil {
		return err
	}
	if name == "" {
		return problem.Input("%s is empty", f.key).Try("%s", f.doc)
	}
	*file, err = d.find(name, f.folder)
	return err
}

// find returns the file or folder that the document calls name.
func (d *Document) find(name string, wantFolder bool) (File, error) {
	missing := File{Name: name}
	file, err := d.folder.locate(name)
	if err != nil {
		return missing, err
	}
	info, err := fs.Stat(file.root, file.inRoot)
	switch {
	case err != nil:
		return missing, unreadable(file.shown, err)
	case wantFolder && !info.IsDir():
		return missing, problem.Input("%s is not a folder", file)
	case !wantFolder && !info.Mode().IsRegular():
		return missing, problem.Input("%s is not a plain file", file)
	}
	d.reads = append(d.reads, file.shown)
	return file, nil
}

// found reports whether the file is named and exists.
func (f File) found() bool { return f.root != nil }
