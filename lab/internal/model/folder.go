package model

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"text/template"

	"flinklab/lab/internal/quote"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
	"flinklab/lab/internal/workdir"
)

// Files and folders in a lab's folder that several packages name.
const (
	ComposeFile = "compose.yaml"
	InitFile    = "init.sql"
	EnvFile     = "secrets/env.sh"
	// ArchivesDir holds the start-up archives, and ArchivesMount is where containers find them.
	ArchivesDir   = "launch/archives/"
	ArchivesMount = "/lab/archives/"
)

// Folder collects the files of a lab's folder, and the errors met on the way.
type Folder struct {
	Files []workdir.File
	Err   error
	// Service is the one whose files are being added.
	Service string
	// Launched holds, for each file in launch/, the services that start from it.
	Launched map[string][]string
}

// Add adds a file with this content.
func (f *Folder) Add(name string, ownership workdir.Ownership, content []byte) {
	f.Files = append(f.Files, workdir.File{Name: name, Content: content, Ownership: ownership})
}

// Check records an error, if it is one.
func (f *Folder) Check(err error) { f.Err = errors.Join(f.Err, err) }

// AddLaunchers puts files in launch/, which several services share. One that ends in .tmpl is filled from the lab.
func (f *Folder) AddLaunchers(source fs.FS, lab *Lab, names ...string) {
	if f.Launched == nil {
		f.Launched = map[string][]string{}
	}
	for _, name := range names {
		target, isTemplate := strings.CutSuffix("launch/"+name, ".tmpl")
		f.Launched[target] = append(f.Launched[target], f.Service)
		switch {
		case len(f.Launched[target]) > 1:
		case isTemplate:
			f.Add(target, workdir.Generated, f.Template(source, name, lab))
		default:
			f.Add(target, workdir.Editable, f.Read(source, name))
		}
	}
}

// Read returns a file of source.
func (f *Folder) Read(source fs.FS, name string) []byte {
	content, err := fs.ReadFile(source, name)
	f.Check(err)
	return content
}

// Template returns a file of source, filled from data.
func (f *Folder) Template(source fs.FS, name string, data any, more ...template.FuncMap) []byte {
	parsed := template.New(name).Option("missingkey=error").Funcs(template.FuncMap{
		"properties": quote.Properties,
		"lower":      strings.ToLower,
		"atLeast":    versions.AtLeast,
		"admin":      func() string { return spec.Admin },
	})
	for _, functions := range more {
		parsed.Funcs(functions)
	}
	var text bytes.Buffer
	parsed, err := parsed.ParseFS(source, name)
	if err == nil {
		err = parsed.Execute(&text, data)
	}
	f.Check(err)
	return text.Bytes()
}

// Exports returns variables as lines for a shell.
func Exports(variables []Option) (lines []byte) {
	for _, variable := range variables {
		lines = fmt.Appendf(lines, "export %s=%s\n", variable.Key, quote.Shell(variable.Value))
	}
	return lines
}
