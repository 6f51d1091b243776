package records

import (
	"strconv"

	"flinklab/lab/internal/problem"
)

// The formats that values are compared in. What is not valid in its format is compared as text.
const (
	Text = "text"
	JSON = "json"
	CSV  = "csv"
)

// Rules say when records count as the expected ones.
type Rules struct {
	// Format, if empty, is JSON when the first expected value is an object or an array, and otherwise text.
	Format string
	// Ordered requires the records of each partition to be in the expected order.
	Ordered bool
	// Upsert compares only the last record of each key, and a null value deletes its key.
	Upsert bool
	// Ignore names parts of the value: JSON fields such as order.time, or CSV columns from 1.
	Ignore []string
	// Delimiter separates CSV columns. It is a comma if empty.
	Delimiter string
}

// FormatOf returns the format that a file's name implies, or "".
func FormatOf(name string) string {
	switch extension(name) {
	case ".json", ".jsonl", ".ndjson":
		return JSON
	case ".csv":
		return CSV
	}
	return ""
}

// Check refuses rules that contradict each other.
func (r Rules) Check() error {
	if r.Ordered && r.Upsert {
		return problem.Input("the final state of an upsert topic has no order").Try("Leave out ordered or upsert.")
	}
	if r.Delimiter != "" && r.Format != CSV {
		return problem.Input("only CSV has a delimiter, and the format is %s", r.Format).Try("Set format to csv.")
	}
	if len(r.Delimiter) > 1 || r.Delimiter == `"` {
		return problem.Input("the delimiter cannot be %q", r.Delimiter).
			Try(`Give one ASCII character, such as ';', or "\t" in double quotes for a tab.`)
	}
	if r.Format == "" {
		return nil
	}
	_, err := newForm(r)
	return err
}

// form is how one format reads a key or a value.
type form interface {
	// normalize appends bytes that are the same for all data of the same meaning, unless data is not in the format.
	normalize(out, data []byte) ([]byte, bool)
	// fields splits what normalize wrote, for a diff.
	fields(normal []byte) []field
	// checkIgnored fails if so much is ignored that a wrong record could match the expected one.
	checkIgnored(expected *Record) error
}

// field is a named piece of a record.
type field struct{ name, value string }

func newForm(rules Rules) (form, error) {
	format, ignore := rules.Format, rules.Ignore
	switch format {
	case JSON:
		return &jsonForm{ignored: ignore}, nil
	case CSV:
		var columns []int
		for _, name := range ignore {
			column, err := strconv.Atoi(name)
			if err != nil || column < 1 {
				return nil, problem.Input("cannot ignore %q: CSV columns have no names", name).
					Try("Give the column's number, from 1.")
			}
			columns = append(columns, column)
		}
		form := csvForm{ignored: columns}
		if rules.Delimiter != "" {
			form.delimiter = rules.Delimiter[0]
		}
		return form, nil
	case Text:
		if len(ignore) > 0 {
			return nil, problem.Input("cannot ignore %q: text has no fields", ignore[0]).
				Try("Set format to json or csv.")
		}
		return textForm{}, nil
	}
	return nil, problem.Unknown("format", format, []string{Text, JSON, CSV})
}

// textForm normalizes nothing, so data is compared byte for byte.
type textForm struct{}

func (textForm) normalize(out, _ []byte) ([]byte, bool) { return out, false }

func (textForm) fields([]byte) []field { return nil }

func (textForm) checkIgnored(*Record) error { return nil }
