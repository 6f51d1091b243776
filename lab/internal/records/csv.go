package records

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
)

// otherDelimiters separate columns instead of the comma, in some countries and programs.
const otherDelimiters = ";\t|"

// csvForm rewrites a CSV row as a JSON array of strings, so that quotes around a column do not matter.
// It is not built on encoding/csv, which needs a reader and a buffer for each row.
type csvForm struct {
	// ignored holds column numbers, from 1.
	ignored []int
	// delimiter is 0 if the user has not set one. A comma is then used.
	delimiter byte
}

func (f csvForm) normalize(out, row []byte) ([]byte, bool) {
	delimiter := cmp.Or(f.delimiter, ',')
	out = append(out, '[')
	for number, more := 1, true; more; number++ {
		column, rest, ok := cutColumn(row, delimiter)
		if !ok {
			return out, false
		}
		if slices.Contains(f.ignored, number) {
			column = nil
		}
		out = append(appendString(out, column), ',')
		row, more = bytes.CutPrefix(rest, []byte{delimiter})
	}
	out[len(out)-1] = ']'
	return out, true
}

// cutColumn returns the text of the first column, and the rest from the delimiter on.
func cutColumn(row []byte, delimiter byte) (column, rest []byte, ok bool) {
	if len(row) == 0 || row[0] != '"' {
		if end := bytes.IndexByte(row, delimiter); end >= 0 {
			return row[:end], row[end:], true
		}
		return row, nil, true
	}
	for rest = row[1:]; ; rest = rest[1:] {
		var piece []byte
		piece, rest, ok = bytes.Cut(rest, []byte{'"'})
		if !ok {
			return nil, nil, false
		}
		if len(rest) == 0 || rest[0] != '"' {
			return append(column, piece...), rest, len(rest) == 0 || rest[0] == delimiter
		}
		column = append(append(column, piece...), '"')
	}
}

func (csvForm) fields(normal []byte) (fields []field) {
	for column := range elements(normal) {
		if len(fields) == maxFields {
			break
		}
		fields = append(fields, field{name: "column " + strconv.Itoa(len(fields)+1), value: string(column)})
	}
	return fields
}
