package spec

import (
	"github.com/mattn/go-shellwords"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/yamldoc"
)

// Values is one value or a list of them.
type Values []string

// DecodeYAML reads a list, or one value as a list of one. Anything else is left empty, because only
// the check of the service knows whether the key exists at all, which is the more useful thing to say.
func (v *Values) DecodeYAML(value yamldoc.Value) (err error) {
	for _, item := range value.Items() {
		if !item.IsScalar() {
			return nil
		}
	}
	*v, err = texts(value)
	if err != nil {
		*v = Values{}
	}
	return err
}

func texts(value yamldoc.Value) ([]string, error) {
	all := []string{}
	for _, item := range value.Items() {
		text, err := item.Text()
		if err != nil {
			return nil, err
		}
		all = append(all, text)
	}
	return all, nil
}

// JSONTypes lists what may be written.
func (Values) JSONTypes() []string { return []string{"array", "string", "number", "boolean"} }

// Words is a program and its arguments. As in Compose, one line is split into words, and no shell runs it.
type Words []string

// DecodeYAML reads a list of words, or splits a line.
func (w *Words) DecodeYAML(value yamldoc.Value) error {
	values, err := texts(value)
	*w = values
	if err != nil || value.IsList() {
		return err
	}
	parser := shellwords.NewParser()
	*w, err = parser.Parse(values[0])
	// The parser stops at a pipe, a semicolon or a redirection, and would drop the rest.
	if err != nil || parser.Position >= 0 {
		return problem.Input("%s has an open quote, or something that only a shell understands", value.Key()).
			Try("Write it as a list. To use a shell: [sh, -c, 'first && second'].")
	}
	return nil
}

// JSONTypes lists what may be written.
func (Words) JSONTypes() []string { return []string{"array", "string"} }

// Shell is a program and its arguments. One line is run by sh; a list needs no shell in the image.
type Shell []string

// DecodeYAML reads a list of words, or a line for sh.
func (s *Shell) DecodeYAML(value yamldoc.Value) error {
	values, err := texts(value)
	*s = values
	if err == nil && !value.IsList() {
		*s = Shell{"sh", "-c", values[0]}
	}
	return err
}

// JSONTypes lists what may be written.
func (Shell) JSONTypes() []string { return []string{"array", "string"} }
