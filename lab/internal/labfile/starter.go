package labfile

import (
	"bytes"
	"text/template"

	"flinklab/lab/internal/spec"
	"flinklab/templates"
)

// Starter returns a commented lab file or scenario to start from.
func Starter(kind Kind, overrides Overrides) ([]byte, error) {
	lab, err := Resolve(spec.Lab{}, overrides)
	if err != nil {
		return nil, err
	}
	starter, err := template.ParseFS(templates.FS, "starters/"+string(kind)+".yaml")
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	err = starter.Execute(&text, lab)
	return text.Bytes(), err
}
