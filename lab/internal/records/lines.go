package records

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/textfile"
)

// Layout says how a line holds a record. By default the line is the value.
type Layout struct {
	// Envelope makes each line a JSON object with key, value, headers, timestamp and partition.
	Envelope bool
	// KeySeparator, if set, stands between the key and the value.
	KeySeparator string
}

// Read yields a record for each line of r that is not blank, as soon as the line
// is complete. The name stands for r in errors.
func Read(name string, r io.Reader, layout Layout) Source {
	return func(yield func(Record, error) bool) {
		lines := bufio.NewScanner(decoded(r))
		lines.Buffer(make([]byte, 64<<10), maxSize+len("\r\n"))
		check := &lineCheck{format: FormatOf(name)}
		lines.Split(check.split)
		number := int32(1)
		for ; lines.Scan(); number++ {
			if len(bytes.TrimSpace(lines.Bytes())) == 0 {
				continue
			}
			record := Record{Partition: AnyPartition, line: number}
			if err := cmp.Or(check.whole(lines.Bytes(), layout), layout.parse(lines.Bytes(), &record)); err != nil {
				yield(Record{}, fmt.Errorf("%s:%d: %w", name, number, err))
				return
			}
			if !yield(record, nil) {
				return
			}
		}
		if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(Record{}, problem.Input("%s:%d: the line is longer than the limit of %d MiB", name, number, maxSize>>20).
				Try("Write one record a line."))
		} else if err != nil {
			yield(Record{}, problem.Input("read %s: %w", name, err))
		}
	}
}

// decoded spares input that starts with ASCII the decoder, which would change nothing in it. That holds back
// a short first line of a pipe, and its 4 KiB reads make the scanner search a long line again and again.
func decoded(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	first, err := buffered.Peek(1)
	switch {
	case err != nil:
		return failedReader{err}
	case first[0] < utf8.RuneSelf:
		return buffered
	}
	return textfile.NewReader(buffered)
}

type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

// File is Read for a file that it opens each time that the source is ranged over.
func File(name string, open func() (io.ReadCloser, error), layout Layout) Source {
	return func(yield func(Record, error) bool) {
		file, err := open()
		if err != nil {
			yield(Record{}, problem.Input("%w", err))
			return
		}
		defer file.Close()
		Read(name, file, layout)(yield)
	}
}

// Inline yields a record for each text, which may be empty or have several lines.
func Inline(texts []string, layout Layout) Source {
	return func(yield func(Record, error) bool) {
		for i, text := range texts {
			record := Record{Partition: AnyPartition}
			if err := layout.parse([]byte(text), &record); err != nil {
				yield(Record{}, fmt.Errorf("record %d: %w", i+1, err))
				return
			}
			if !yield(record, nil) {
				return
			}
		}
	}
}

func (l Layout) parse(line []byte, record *Record) error {
	switch {
	case l.Envelope:
		return parseEnvelope(line, record)
	case l.KeySeparator != "":
		key, value, found := bytes.Cut(line, []byte(l.KeySeparator))
		if !found {
			return problem.Input("there is no %q after the key", l.KeySeparator).Try("Write each line as key%svalue.", l.KeySeparator)
		}
		record.Key, record.Value, record.given = key, value, keyPart|valuePart
	default:
		record.Value, record.given = line, valuePart
	}
	return nil
}

// AppendLine appends a record and a line break to out. Only an envelope tells
// null from empty, and keeps a value with line breaks on one line.
func (l Layout) AppendLine(out []byte, record *Record) []byte {
	switch {
	case l.Envelope:
		out = appendEnvelope(out, record, allParts)
	case l.KeySeparator != "":
		out = append(append(append(out, record.Key...), l.KeySeparator...), record.Value...)
	default:
		out = append(out, record.Value...)
	}
	return append(out, '\n')
}
