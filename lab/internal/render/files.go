package render

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"text/template"

	"flinklab/lab/internal/quote"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
	"flinklab/lab/internal/workdir"
	"flinklab/templates"
)

// Where a lab's folder has its start-up archives, and where its containers find them.
const (
	ArchivesDir   = "launch/archives/"
	ArchivesMount = "/lab/archives/"
)

// Files of a lab's folder that other packages name.
const (
	ComposeFile = "compose.yaml"
	// LoginFile leads a browser to Flink's web UI, and CurlFile lets curl in.
	LoginFile = "secrets/flink.html"
	CurlFile  = "secrets/flink.curl"
)

// Sources are the files on the host that a lab's folder takes copies of.
type Sources struct {
	// FlinkHome is a copy of the image's /opt/flink.
	FlinkHome string
	// Jars holds the jars to add to each Flink service's lib.
	Jars map[string][]string
	// Archives are the files that let the JVMs start quickly.
	Archives []string
}

// Files returns every file of the lab's folder.
func Files(lab Lab, sources Sources) ([]workdir.File, error) {
	f := &folder{Lab: lab}
	f.addCompose(sources.Archives)
	f.addKerberos()
	f.addKafka()
	f.addClientSettings()
	f.addFlink(sources)
	return f.files, f.err
}

// folder collects files, and the errors met on the way.
type folder struct {
	Lab
	files []workdir.File
	err   error
}

func (f *folder) add(name string, ownership workdir.Ownership, content []byte) {
	f.files = append(f.files, workdir.File{Name: name, Content: content, Ownership: ownership})
}

func (f *folder) check(err error) { f.err = errors.Join(f.err, err) }

func (f *folder) compose() []byte { return f.expand("compose/compose.yaml.tmpl", f.Lab) }

func (f *folder) addCompose(archives []string) {
	f.add(ComposeFile, workdir.Editable, f.compose())
	f.add(".env", workdir.Generated, f.expand("compose/env.tmpl", f.Lab))
	launchers, err := fs.Glob(templates.FS, "launch/*")
	f.check(err)
	for _, source := range launchers {
		if name, varies := strings.CutSuffix(source, ".tmpl"); varies {
			f.add(name, workdir.Generated, f.expand(source, f.Lab))
		} else {
			f.add(name, workdir.Editable, f.read(source))
		}
	}
	for _, archive := range archives {
		f.files = append(f.files, workdir.File{Name: ArchivesDir + filepath.Base(archive), Source: archive, Ownership: workdir.Generated})
	}
}

func (f *folder) read(name string) []byte {
	content, err := templates.FS.ReadFile(name)
	f.check(err)
	return content
}

func (f *folder) expand(name string, data any) []byte {
	var text bytes.Buffer
	parsed, err := template.New(path.Base(name)).Option("missingkey=error").Funcs(functions()).ParseFS(templates.FS, name)
	if err == nil {
		err = parsed.Execute(&text, data)
	}
	f.check(err)
	return text.Bytes()
}

func functions() template.FuncMap {
	return template.FuncMap{
		"compose":    quote.Compose,
		"properties": quote.Properties,
		"shell":      quote.Shell,
		"kadmin":     func(text string) string { return `"` + strings.ReplaceAll(text, `"`, `""`) + `"` },
		"lower":      strings.ToLower,
		"atLeast":    versions.AtLeast,
		"admin":      func() string { return spec.Admin },
		"role":       func(service string) string { return strings.TrimRight(service, "0123456789") },
		"portVariable": func(service string) string {
			return "LAB_PORT_" + strings.ToUpper(strings.ReplaceAll(service, "-", "_"))
		},
	}
}
