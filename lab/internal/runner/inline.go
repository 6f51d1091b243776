package runner

import (
	"strings"

	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/yamldoc"
)

// MarshalYAML writes each row as a list, which is how it is read back.
func (r Rows) MarshalYAML() (any, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte("["+strings.Join(r, ",")+"]"), &document); err != nil {
		return nil, err
	}
	document.Content[0].Style = 0
	return document.Content[0], nil
}

// IsZero tells an empty list, which is written, from one that was not given.
func (l Lines) IsZero() bool { return l == nil }

// DecodeYAML reads a list of records, or a text with one on each line.
func (l *Lines) DecodeYAML(value yamldoc.Value) error {
	*l = Lines{}
	switch {
	case value.IsNull():
		return notList(value)
	case value.IsScalar():
		for line := range strings.Lines(value.Typed()) {
			if strings.TrimSpace(line) != "" {
				*l = append(*l, strings.TrimSuffix(line, "\n"))
			}
		}
		return nil
	}
	for _, item := range value.Items() {
		line := strings.TrimSuffix(item.Typed(), "\n")
		if !item.IsScalar() {
			line = item.JSON()
		}
		if strings.TrimSpace(line) == "" || strings.Contains(line, "\n") {
			item.Report(problem.Input("a record must be one line of text").
				Try("For an empty value or a line break, set envelope: true and write {value: \"...\"}."))
		}
		*l = append(*l, line)
	}
	return nil
}

// JSONTypes lists what may be written.
func (Lines) JSONTypes() []string { return []string{"array", "string", "number", "object"} }

// DecodeYAML reads a list of rows. A row of one column needs no brackets.
func (r *Rows) DecodeYAML(value yamldoc.Value) error {
	*r = Rows{}
	if !value.IsList() {
		return notList(value)
	}
	for _, row := range value.Items() {
		if row.IsList() {
			*r = append(*r, row.JSON())
		} else {
			*r = append(*r, "["+row.JSON()+"]")
		}
	}
	return nil
}

// JSONTypes lists what may be written.
func (Rows) JSONTypes() []string { return []string{"array"} }

func notList(value yamldoc.Value) error {
	return problem.Input("%s must be a list", value.Key()).Try("For none, write `%s: []`.", value.Key())
}
