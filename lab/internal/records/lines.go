package records

import (
	"bufio"
	"bytes"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"flinklab/lab/internal/problem"
)

// Layout says how a line holds a record. By default the line is the value.
type Layout struct {
	// Envelope makes each line a JSON object with key, value, headers, timestamp and partition.
	Envelope bool
	// KeySeparator, if set, is the text between the key and the value.
	KeySeparator string
	// SkipHeader leaves out the first line of a file that is not blank.
	SkipHeader bool
}

// Read yields a record for each line of r that is not blank, as soon as the line
// is complete. Errors refer to r by name.
func Read(name string, r io.Reader, layout Layout) Source {
	return func(yield func(Record, error) bool) {
		text, err := decodeFile(r)
		if err != nil {
			if !errors.Is(err, io.EOF) {
				yield(Record{}, unreadable(name, err))
			}
			return
		}
		lines := bufio.NewScanner(text)
		lines.Buffer(make([]byte, readSize), maxSize+len("\r\n"))
		check := &lineCheck{extension: extension(name), layout: layout}
		lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
			// What is left after a failed read is only a part of a line.
			return check.split(data, atEOF && lines.Err() == nil)
		})
		number, header := int32(1), layout.SkipHeader
		for ; lines.Scan(); number++ {
			if len(bytes.TrimSpace(lines.Bytes())) == 0 {
				continue
			}
			if header {
				header = namesDelimiter(lines.Bytes())
				continue
			}
			record := Record{Partition: AnyPartition, line: number}
			if err := layout.parse(lines.Bytes(), &record); err != nil {
				yield(Record{}, fmt.Errorf("%s:%d: %w", name, number, err))
				return
			}
			if !yield(record, nil) {
				return
			}
		}
		switch err := lines.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			tooLong := problem.Input("%s:%d: the line is longer than the limit of %d MiB", name, number, maxSize>>20)
			yield(Record{}, tooLong.Try("Write one record a line."))
		case err != nil && errors.Is(err, check.failure):
			yield(Record{}, fmt.Errorf("%s:%d: %w", name, number, err))
		case err != nil:
			yield(Record{}, unreadable(name, err))
		}
	}
}

// namesDelimiter recognises a line such as "sep=;", which some programs write above the header for Excel.
func namesDelimiter(line []byte) bool {
	return len(line) == len("sep=;") && bytes.HasPrefix(line, []byte("sep="))
}

func unreadable(name string, err error) error {
	failure := problem.Input("read %s: %w", name, err)
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	corrupt = corrupt || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader)
	if corrupt || errors.Is(err, io.ErrUnexpectedEOF) {
		return failure.Try("The gzip data is damaged or cut off. Copy or compress the file again.")
	}
	return failure
}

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

// Checked reads all of source before it yields the first record, so that a mistake
// in the last line does not leave all the others in a topic.
func Checked(source Source) Source {
	return func(yield func(Record, error) bool) {
		for _, err := range source {
			if err != nil {
				yield(Record{}, err)
				return
			}
		}
		source(yield)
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
			return problem.Input("there is no %q after the key", l.KeySeparator).
				Try("Write each line as key%svalue.", l.KeySeparator)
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
