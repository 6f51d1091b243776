package records

import (
	"bufio"
	"bytes"

	"flinklab/lab/internal/problem"
)

// lineCheck notices files whose lines are not their records, which would otherwise be sent in pieces.
// It lets other malformed records pass: users send those on purpose.
type lineCheck struct {
	// format is the one that the file's name implies.
	format    string
	sawLF     bool
	sawRecord bool
}

func (c *lineCheck) split(data []byte, atEOF bool) (int, []byte, error) {
	advance, line, err := bufio.ScanLines(data, atEOF)
	c.sawLF = c.sawLF || advance > 0 && data[advance-1] == '\n'
	return advance, line, err
}

// whole fails if a line that is not blank is more or less than a record.
func (c *lineCheck) whole(line []byte, layout Layout) error {
	first := !c.sawRecord
	c.sawRecord = true
	switch {
	case !c.sawLF && bytes.IndexByte(line, '\r') >= 0:
		return problem.Input("the lines end with CR alone").Try("Save the file with LF or CRLF line ends.")
	case first && (c.format == JSON || layout.Envelope) && looksLikeJSON(line) && len(bytes.TrimSpace(line)) == 1:
		return problem.Input("this JSON is spread over several lines").
			Try("Write one record a line: `jq -c .` does that for objects, and `jq -c '.[]'` for an array of them.")
	case c.format == CSV && layout == Layout{} && endsInsideQuotes(line):
		return problem.Input("a quoted column does not end on this line").
			Try("Use an envelope for a record with a line break. To send the lines as they are, rename the file to .txt.")
	}
	return nil
}

func endsInsideQuotes(row []byte) bool {
	for more := bytes.IndexByte(row, '"') >= 0; more; {
		_, rest, ok := cutColumn(row)
		if !ok {
			return rest == nil
		}
		row, more = bytes.CutPrefix(rest, []byte{','})
	}
	return false
}
