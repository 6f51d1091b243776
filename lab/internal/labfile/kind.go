package labfile

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"flinklab/lab/internal/textfile"
	"flinklab/lab/internal/userfile"
	"flinklab/lab/internal/yamldoc"
)

// Kind is the kind of a file that users write.
type Kind string

// The kinds of file. Each is also the usual name of such a file, without .yaml.
const (
	KindLab      Kind = "lab"
	KindScenario Kind = "scenario"
	KindRepro    Kind = "repro"
	KindWorkshop Kind = "workshop"
)

// Found is a file, and what it is.
type Found struct {
	Path string
	Kind Kind
}

// FindFiles returns the YAML files below dir that KindOf knows. It enters no hidden folder.
func FindFiles(dir string) ([]Found, error) {
	var found []Found
	// The final separator makes the walk enter a dir that is a symbolic link.
	root := filepath.Clean(dir) + string(filepath.Separator)
	err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return userfile.Unreadable(file, err)
		case entry.IsDir() && file != root && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.Type().IsRegular() && IsYAML(file):
			if kind := KindOf(file); kind != "" {
				found = append(found, Found{file, kind})
			}
		}
		return nil
	})
	return found, err
}

// KindOf tells a file's kind by its name, such as lab.yaml, or else by its top-level keys. "" is unknown.
func KindOf(file string) Kind {
	switch kind := Kind(strings.ToLower(stem(file))); kind {
	case KindLab, KindScenario, KindRepro, KindWorkshop:
		return kind
	}
	opened, err := os.Open(file)
	if err != nil {
		return ""
	}
	defer opened.Close()
	// Loading reports what is wrong with the file.
	text, _ := io.ReadAll(io.LimitReader(textfile.NewReader(opened), yamldoc.MaxFileSize))
	keys := yamldoc.TopKeys(string(text))
	switch {
	case keys["steps"] || keys["lab"]:
		return KindScenario
	case keys["preset"] || keys["flink"] || keys["kafka"] || keys["security"]:
		return KindLab
	}
	return ""
}

// IsYAML reports whether a file's name ends as a YAML file's does.
func IsYAML(file string) bool {
	extension := strings.ToLower(filepath.Ext(file))
	return extension == ".yaml" || extension == ".yml"
}
