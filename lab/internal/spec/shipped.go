package spec

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"flinklab/lab/internal/userfile"
	"flinklab/lab/internal/yamldoc"
	"flinklab/scenarios"
	"flinklab/templates"
)

// Definition is a server that ships with lab: the file service.yaml in a folder of templates/services.
type Definition struct {
	Title   string             `yaml:"title" spec:"required"`
	Version string             `yaml:"version,omitempty"`
	Options map[string]*Option `yaml:"options,omitempty"`
	Server  `yaml:",inline"`
	// Checksums holds the SHA-256 of jars, by their Maven coordinates.
	Checksums map[string]string `yaml:"checksums,omitempty"`
}

// Option is a key that a lab file may give to a shipped server.
type Option struct {
	About   string `yaml:"about" spec:"required"`
	Default string `yaml:"default,omitempty"`
	// Secret options are generated unless they are given, and are masked.
	Secret bool `yaml:"secret,omitempty"`
	// Folder makes the option a list of files. The container finds them there, numbered in their order.
	Folder string `yaml:"folder,omitempty"`
	// Extension, such as .sql, picks the files out of a folder that is among them.
	Extension string `yaml:"extension,omitempty"`
	// Notice is shown when those files change in a lab that exists.
	Notice string `yaml:"notice,omitempty"`
}

// ShippedServers lists the names of the servers that ship with lab.
func ShippedServers() []string {
	names, _ := fs.Glob(templates.FS, "services/*/service.yaml") // fails only for a malformed pattern
	for i, name := range names {
		names[i] = path.Base(path.Dir(name))
	}
	return names
}

// LoadDefinition reads the definition of a shipped server.
func LoadDefinition(name string) (*Definition, error) {
	folder := path.Join("services", name)
	definition := &Definition{}
	document, err := yamldoc.DecodeFS(templates.FS, path.Join(folder, "service.yaml"), definition)
	if err != nil {
		return nil, err
	}
	for target, file := range definition.Files {
		definition.Files[target] = ShippedPrefix + path.Join(folder, file)
	}
	return definition, document.Err()
}

// Definition returns all that describes the service: what the lab file says, over its shipped server if it has one.
func (s *Service) Definition() (*Definition, error) {
	if s.Type == "" {
		return &Definition{Server: s.Server}, nil
	}
	definition, err := LoadDefinition(s.Type)
	if err != nil {
		return nil, err
	}
	merged := clone(s.Server)
	yamldoc.New("", nil).FillFrom(&merged, &definition.Server)
	if s.Image != "" {
		merged.Packages = nil
	} else if len(s.Packages) > 0 {
		merged.Packages = slices.Concat(definition.Packages, s.Packages)
	}
	definition.Server = merged
	return definition, nil
}

// ShippedPrefix starts a reference to a file that is embedded in lab. Any other reference is an absolute path.
const ShippedPrefix = "shipped:"

// ReadFile returns the content of a service's file, and whether it is a program.
func ReadFile(reference string) (content []byte, executable bool, err error) {
	if name, shipped := strings.CutPrefix(reference, ShippedPrefix); shipped {
		content, err = fs.ReadFile(templates.FS, name)
		if err != nil {
			content, err = fs.ReadFile(scenarios.FS, name)
		}
		return content, bytes.HasPrefix(content, []byte("#!")), err
	}
	info, err := os.Stat(reference)
	if err == nil {
		content, err = os.ReadFile(reference)
	}
	if err != nil {
		return nil, false, userfile.Unreadable(reference, err).
			Try("Put the file back, or run `lab up` with the lab file.")
	}
	return content, info.Mode()&0o100 != 0, nil
}
