package yamldoc

import (
	"io"
	"io/fs"
	"os"
	"path"
	"reflect"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/textfile"
	"flinklab/lab/internal/userfile"
)

// DecodeFile decodes a YAML file into the struct that target points to. The file may name
// others in its own folder, the working directory and the allowed folders. The error is
// for a file that is no YAML at all: every other problem waits in the Document's Err.
func DecodeFile(name string, allow []string, target any) (*Document, error) {
	folder, err := userfile.Confined(name, allow)
	if err != nil {
		return nil, err
	}
	return DecodeIn(name, folder, target)
}

// DecodeFS is DecodeFile for a file in fsys, which may name any other file of fsys.
func DecodeFS(fsys fs.FS, name string, target any) (*Document, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, userfile.Unreadable(name, err)
	}
	defer file.Close()
	return decodeReader(file, name, userfile.InFS(fsys, path.Dir(name)), target)
}

// DecodeIn is DecodeFile for a file that may name whatever folder allows.
func DecodeIn(name string, folder userfile.Folder, target any) (*Document, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, userfile.Unreadable(name, err)
	}
	defer file.Close()
	return decodeReader(file, name, folder, target)
}

func decodeReader(r io.Reader, name string, folder userfile.Folder, target any) (*Document, error) {
	text, err := ReadText(r, name)
	if err != nil {
		return nil, err
	}
	root, err := parse(name, text)
	if err != nil {
		return nil, err
	}
	d := New(name, folder)
	decoder{d}.decode(root, reflect.ValueOf(target).Elem(), field{key: "the file"})
	return d, nil
}

// ReadText reads a YAML or SQL file.
func ReadText(r io.Reader, name string) (string, error) {
	text, err := textfile.Read(r, MaxFileSize)
	if err != nil {
		return "", userfile.Unreadable(name, err)
	}
	return text, nil
}

// TopKeys returns a document's top-level keys in lower case. In text that is no valid YAML they are
// the words that start a line, so that a broken scenario is reported and not passed over.
func TopKeys(text string) map[string]bool {
	keys := map[string]bool{}
	root, err := parse("", text)
	if err != nil {
		for _, match := range regexp.MustCompile(`(?m)^["']?(\w+)["']? *:`).FindAllStringSubmatch(text, -1) {
			keys[strings.ToLower(match[1])] = true
		}
		return keys
	}
	for i := 0; root.Kind == yaml.MappingNode && i < len(root.Content); i += 2 {
		keys[strings.ToLower(root.Content[i].Value)] = true
	}
	return keys
}
