package runner

import (
	"io"
	"strings"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/userfile"
	"flinklab/lab/internal/yamldoc"
)

// Data is where a step's records come from. Exactly one source is set.
type Data struct {
	File       userfile.File `yaml:"file,omitempty"`
	Records    Lines         `yaml:"records,omitempty"`
	Generate   *Generate     `yaml:"generate,omitempty"`
	Envelope   bool          `yaml:"envelope,omitempty"`
	SkipHeader bool          `yaml:"skipHeader,omitempty"`
}

// Help describes each key.
func (Data) Help() map[string]string {
	return map[string]string{
		"file":       "A file with one record a line. It may be compressed with gzip.",
		"records":    "The records, as a list or one a line. [] means none.",
		"generate":   "Records made from a template, the same on every run.",
		"envelope":   "Each record is a JSON object with key, value, headers, timestamp and partition.",
		"skipHeader": "Leave out the first line of the file, such as a CSV header.",
	}
}

// Generate describes seeded records.
type Generate struct {
	Count int    `yaml:"count" spec:"required"`
	Start int    `yaml:"start,omitempty"`
	Seed  int    `yaml:"seed,omitempty"`
	Key   string `yaml:"key,omitempty"`
	Value string `yaml:"value" spec:"required"`
}

// Help describes each key.
func (Generate) Help() map[string]string {
	return map[string]string{
		"count": "How many records.",
		"start": "The number of the first record. Default 0.",
		"seed":  "The same seed gives the same records.",
		"key":   "The template of each key.",
		"value": "The template of each value.",
	}
}

// Lines holds one record each. A record written as a YAML mapping or list has become JSON.
type Lines []string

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

func notList(value yamldoc.Value) error {
	return problem.Input("%s must be a list", value.Key()).Try("For none, write `%s: []`.", value.Key())
}

// checkedAhead is how many of a step's records loading reads. The rest of a large file waits for the step.
const checkedAhead = 10_000

// Source returns the step's records. It can be ranged over more than once.
func (d Data) Source() (records.Source, error) {
	layout := records.Layout{Envelope: d.Envelope, SkipHeader: d.SkipHeader}
	switch {
	case d.Generate != nil:
		return records.Generate(records.Template(*d.Generate))
	case d.File.Found():
		return records.File(d.File.String(), func() (io.ReadCloser, error) { return d.File.Open() }, layout), nil
	default:
		return records.Inline(d.Records, layout), nil
	}
}

func (c *stepChecker) data(data *Data) {
	if data.SkipHeader && data.File.Name == "" {
		c.Report(&data.SkipHeader, problem.Input("skipHeader needs a file").Try("Leave the header out of the records."))
	}
	source, err := data.Source()
	if err == nil && data.Generate == nil {
		err = firstError(source)
	}
	c.Report(c.FirstGiven(&data.Generate, &data.File, &data.Records), err)
}

func firstError(source records.Source) error {
	read := 0
	for _, err := range source {
		if read++; err != nil || read == checkedAhead {
			return err
		}
	}
	return nil
}
