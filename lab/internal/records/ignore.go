package records

import (
	"bytes"
	"cmp"
	"slices"

	"flinklab/lab/internal/problem"
)

func errAllIgnored(expected *Record) error {
	return problem.Failure("ignore leaves nothing to compare of %s", showData(expected.Value)).
		Try("Any record would pass in its place. Ignore less, or count the records with a query.")
}

func (f *jsonForm) checkIgnored(expected *Record) error {
	// An envelope's key or headers still tell the record from others.
	if len(f.ignored) == 0 || expected.given != valuePart {
		return nil
	}
	value := bytes.TrimSpace(expected.Value)
	if validJSON(value) && !f.compares(value, 0) {
		return errAllIgnored(expected)
	}
	return nil
}

// compares tells whether any part of a value is left when the ignored fields are taken out.
func (f *jsonForm) compares(value []byte, depth int) bool {
	if value[0] != '{' && value[0] != '[' || depth >= maxDepth {
		return true
	}
	isObject := value[0] == '{'
	var name []byte
	empty, parent := true, len(f.path)
	for element := range elements(value) {
		empty = false
		if isObject && name == nil {
			name = element
			continue
		}
		found := (name == nil || f.enter(name)) && f.compares(element, depth+1)
		name, f.path = nil, f.path[:parent]
		if found {
			return true
		}
	}
	// An empty array or object is itself a value to compare, unless the whole record is {}.
	return empty && (depth > 0 || !isObject)
}

func (f csvForm) checkIgnored(expected *Record) error {
	if len(f.ignored) == 0 || expected.Value == nil {
		return nil
	}
	delimiter := cmp.Or(f.delimiter, ',')
	columns, compared := 0, 0
	var hidden []byte // the ignored columns that have no quotes
	for row, more := expected.Value, true; more; {
		column, rest, ok := cutColumn(row, delimiter)
		if !ok {
			return nil // it is compared as text
		}
		columns++
		if !slices.Contains(f.ignored, columns) {
			compared++
		} else if f.delimiter == 0 && len(row) > 0 && row[0] != '"' {
			hidden = append(hidden, column...)
		}
		row, more = bytes.CutPrefix(rest, []byte{delimiter})
	}
	for _, other := range []byte(otherDelimiters) {
		// A row such as 1;tea;2,50 has a comma, and yet its first "column" is nearly all of it.
		if bytes.IndexByte(hidden, other) >= 0 && bytes.Count(expected.Value, []byte{other}) >= columns-1 {
			return problem.Failure("ignore would hide more than one column of %s: its delimiter seems to be %q",
				showData(expected.Value), string(other)).
				Try(`Set delimiter: %q, or delimiter: "," if commas do stand between the columns.`, string(other))
		}
	}
	if compared == 0 && expected.given == valuePart {
		return errAllIgnored(expected)
	}
	return nil
}
