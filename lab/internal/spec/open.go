package spec

import (
	"io"
	"io/fs"
	"os"
	"path"
	"reflect"

	"flinklab/lab/internal/textfile"
)

// DecodeFile decodes a YAML file into the struct that target points to. The file may name
// others in its own folder, the working directory and the allowed folders. The error is
// for a file that is no YAML at all: every other problem waits in the Document's Err.
func DecodeFile(name string, allow []string, target any) (*Document, error) {
	folder, err := confinedFolder(name, allow)
	if err != nil {
		return nil, err
	}
	return decodeDisk(name, folder, target)
}

// DecodeFS is DecodeFile for a file in fsys, which may name any other file of fsys.
func DecodeFS(fsys fs.FS, name string, target any) (*Document, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	defer file.Close()
	return decodeReader(file, name, fsFolder{fsys, path.Dir(name)}, target)
}

func decodeDisk(name string, folder folder, target any) (*Document, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	defer file.Close()
	return decodeReader(file, name, folder, target)
}

func decodeReader(r io.Reader, name string, folder folder, target any) (*Document, error) {
	text, err := readText(r, name)
	if err != nil {
		return nil, err
	}
	root, err := parse(name, text)
	if err != nil {
		return nil, err
	}
	d := newDocument(name, folder)
	d.decode(root, reflect.ValueOf(target).Elem(), field{key: "the file"})
	return d, nil
}

// readText reads a YAML or SQL file.
func readText(r io.Reader, name string) (string, error) {
	text, err := textfile.Read(r, maxFileSize)
	if err != nil {
		return "", unreadable(name, err)
	}
	return text, nil
}
