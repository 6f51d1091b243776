package records

import (
	"bytes"
	"slices"
	"strconv"
)

// csvForm rewrites a CSV row as a JSON array of strings, so that quotes around a column do not matter.
// It is not built on encoding/csv, which needs a reader and a buffer for each row.
type csvForm struct {
	// ignored holds column numbers, from 1.
	ignored []int
}

func (f csvForm) normalize(out, row []byte) ([]byte, bool) {
	out = append(out, '[')
	for number, more := 1, true; more; number++ {
		column, rest, ok := cutColumn(row)
		if !ok {
			return out, false
		}
		if slices.Contains(f.ignored, number) {
			column = nil
		}
		out = append(appendString(out, column), ',')
		row, more = bytes.CutPrefix(rest, []byte{','})
	}
	out[len(out)-1] = ']'
	return out, true
}

// cutColumn returns the text of the first column, and the rest from the comma on.
func cutColumn(row []byte) (column, rest []byte, ok bool) {
	if len(row) == 0 || row[0] != '"' {
		if comma := bytes.IndexByte(row, ','); comma >= 0 {
			return row[:comma], row[comma:], true
		}
		return row, nil, true
	}
	for rest = row[1:]; ; rest = rest[1:] {
		var piece []byte
		if piece, rest, ok = bytes.Cut(rest, []byte{'"'}); !ok {
			return nil, nil, false
		}
		if len(rest) == 0 || rest[0] != '"' {
			return append(column, piece...), rest, len(rest) == 0 || rest[0] == ','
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
