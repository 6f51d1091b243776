package records

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	"flinklab/lab/internal/problem"
)

// lookAhead is how many lines JSON must stay unfinished to count as one value, and not as a record that was cut off.
const lookAhead = 3

// errNeedMore says that the lines which decide a question have not been read yet.
var errNeedMore = errors.New("more input is needed")

// lineCheck detects a file that does not have one record on each line. Its records would be sent in pieces.
// It lets other malformed records pass: users send those on purpose.
type lineCheck struct {
	extension string
	layout    Layout
	sawLF     bool
	sawRecord bool
	sawLine   bool
	// failure is the error that stopped the scan, if this check caused it.
	failure error
}

// split is a bufio.SplitFunc. It holds a line back only while that may be a part of a larger JSON value.
func (c *lineCheck) split(data []byte, atEOF bool) (int, []byte, error) {
	if !c.sawLine {
		if err := checkText(data); err != nil {
			c.failure = err
			return 0, nil, err
		}
	}
	advance, line, _ := bufio.ScanLines(data, atEOF)
	c.sawLF = c.sawLF || advance > 0 && data[advance-1] == '\n'
	if trimmed := bytes.TrimSpace(line); len(trimmed) > 0 {
		err := c.checkLine(line, trimmed, data, atEOF)
		if errors.Is(err, errNeedMore) {
			return 0, nil, nil
		}
		if err != nil {
			c.failure = err
			return 0, nil, err
		}
		c.sawRecord = true
	}
	c.sawLine = c.sawLine || advance > 0
	return advance, line, nil
}

// checkLine fails if a line holds several records, or only a part of one. Data is the input from the line's start on.
func (c *lineCheck) checkLine(line, trimmed, data []byte, atEOF bool) error {
	switch {
	case !c.sawLF && bytes.IndexByte(line, '\r') >= 0:
		return problem.Input("the lines end with CR alone").Try("Save the file with LF or CRLF line ends.")
	case c.layout.KeySeparator != "":
		return nil
	case c.extension == ".csv" && !c.layout.Envelope:
		if endsInsideQuotes(line) {
			return problem.Input("a quoted column does not end on this line").
				Try("Use an envelope for a record with a line break. " +
					"To send the lines as they are, rename the file to .txt.")
		}
		return nil
	case trimmed[0] != '{' && trimmed[0] != '[':
		return nil
	case !c.sawRecord && len(trimmed) == 1 && (FormatOf(c.extension) == JSON || c.layout.Envelope):
		return errMultiline()
	case !c.sawRecord && json.Valid(trimmed):
		return c.checkNotOneArray(trimmed, data[len(line):], atEOF)
	case !c.sawRecord || looksUnfinished(trimmed):
		return checkNotMultiline(data, atEOF)
	}
	return nil
}

func errMultiline() error {
	return problem.Input("this JSON is spread over several lines").
		Try("Write one record a line: `jq -c .` does that for objects, and `jq -c '.[]'` for an array of them.")
}

// looksUnfinished guesses from its brackets that a line is unfinished. Other lines need not be parsed.
func looksUnfinished(line []byte) bool {
	closing := line[0] + 2 // in ASCII, } is two after {, and ] is two after [
	return line[len(line)-1] != closing || bytes.Count(line, line[:1]) > bytes.Count(line, []byte{closing})
}

// checkNotMultiline fails if the JSON value at the start of data continues on the next lines.
func checkNotMultiline(data []byte, atEOF bool) error {
	end, lines := 0, 0
	for line := range bytes.Lines(data) {
		if !atEOF && line[len(line)-1] != '\n' {
			break
		}
		end += len(line)
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		lines++
		err := json.NewDecoder(bytes.NewReader(data[:end])).Decode(new(json.RawMessage))
		unfinished := errors.Is(err, io.ErrUnexpectedEOF)
		if err == nil && lines > 1 || unfinished && lines == lookAhead {
			return errMultiline()
		}
		if !unfinished {
			return nil
		}
	}
	if atEOF {
		return nil
	}
	return errNeedMore
}

// checkNotOneArray fails if the whole input is one JSON array, which could mean one record or a list of records.
// In a .jsonl, .ndjson or .txt file it is one record.
func (c *lineCheck) checkNotOneArray(value, rest []byte, atEOF bool) error {
	switch {
	case value[0] != '[' || len(bytes.TrimSpace(rest)) > 0:
		return nil
	case !c.layout.Envelope && (c.extension == ".jsonl" || c.extension == ".ndjson" || c.extension == ".txt"):
		return nil
	case c.extension != ".json" && skipSeparators(value[1:])[0] != '{':
		return nil
	case !atEOF:
		return errNeedMore
	}
	return problem.Input("this is one JSON array, not one record a line").
		Try("`jq -c '.[]'` writes each item on a line. To send the array as one record, put it in a .jsonl file.")
}

// endsInsideQuotes tells whether a quoted column is still open at the end of a row, with any common delimiter.
func endsInsideQuotes(row []byte) bool {
	quotes := bytes.Count(row, []byte{'"'})
	if quotes == 0 {
		return false
	}
	for _, delimiter := range []byte("," + otherDelimiters) {
		for rest, more := row, delimiter == ',' || quotes%2 == 1; more; {
			var ok bool
			_, rest, ok = cutColumn(rest, delimiter)
			if !ok && rest == nil {
				return true
			}
			rest, more = bytes.CutPrefix(rest, []byte{delimiter})
		}
	}
	return false
}
