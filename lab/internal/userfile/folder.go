package userfile

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"flinklab/lab/internal/problem"
)

// Folder finds the files that a document names.
type Folder interface {
	// Locate refuses a name that the document may not read.
	Locate(name string) (File, error)
}

// InFS returns the folder dir of fsys. Its documents may read all of fsys.
func InFS(fsys fs.FS, dir string) Folder { return fsFolder{fsys, dir} }

type fsFolder struct {
	fsys fs.FS
	dir  string
}

func (f fsFolder) Locate(name string) (File, error) {
	inRoot := path.Join(f.dir, name)
	if path.IsAbs(name) || !fs.ValidPath(inRoot) {
		return File{}, problem.Input("%s is outside the folder", name)
	}
	return File{Name: name, shown: inRoot, root: f.fsys, inRoot: inRoot}, nil
}

// diskFolder is a folder on disk. Unless roots is nil, its documents may read only below them.
type diskFolder struct {
	dir   string
	roots []string
}

// Trusted returns a folder on disk whose documents may read any file.
func Trusted(dir string) Folder { return diskFolder{dir: dir} }

// Confined returns a document's folder. The document may read below it, below
// the working directory, and below the allowed folders.
func Confined(document string, allow []string) (Folder, error) {
	folder := diskFolder{dir: filepath.Dir(document)}
	for _, dir := range append([]string{folder.dir, "."}, allow...) {
		root, err := realPath(dir)
		if err != nil {
			return folder, Unreadable(dir, err)
		}
		folder.roots = append(folder.roots, root)
	}
	return folder, nil
}

func (f diskFolder) Locate(name string) (File, error) {
	shown := filepath.FromSlash(strings.ReplaceAll(name, `\`, "/"))
	if !filepath.IsAbs(shown) {
		shown = filepath.Join(f.dir, shown)
	}
	resolved, err := realPath(shown)
	if err != nil {
		return File{}, Unreadable(shown, err)
	}
	roots := f.roots
	if roots == nil {
		roots = []string{filepath.Dir(resolved)}
	}
	for _, root := range roots {
		if inRoot, err := filepath.Rel(root, resolved); err == nil && filepath.IsLocal(inRoot) {
			inRoot = filepath.ToSlash(inRoot)
			return File{Name: name, Path: resolved, shown: shown, root: rootFS(root), inRoot: inRoot}, nil
		}
	}
	return File{}, problem.Input("%s is outside the scenario's folder and the working directory", name).
		Try("If you trust the scenario with it, add `--allow %s`.", filepath.Dir(resolved))
}

func realPath(name string) (string, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

// rootFS is a folder that no symbolic link leads out of. Unlike an os.Root, it needs no closing.
type rootFS string

func (r rootFS) Open(name string) (fs.File, error) {
	file, err := os.OpenInRoot(string(r), filepath.FromSlash(name))
	if err != nil {
		return nil, err
	}
	return file, nil
}

// Stat does not open the file, which would block on a named pipe.
func (r rootFS) Stat(name string) (fs.FileInfo, error) {
	root, err := os.OpenRoot(string(r))
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.Stat(filepath.FromSlash(name))
}

// Unreadable describes why a file of the user could not be read.
func Unreadable(name string, err error) *problem.Problem {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return problem.Input("%s does not exist", name)
	}
	return problem.Input("cannot read %s: %w", name, err)
}
