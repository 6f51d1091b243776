package stack

import (
	"bytes"
	"strings"
)

// maxClientLog bounds how much of what a client writes to stderr is kept to explain a failure.
const maxClientLog = 1 << 20

// keepStart returns a writer that keeps the first lines of a client's output in log.
func keepStart(log *strings.Builder) *lineWriter {
	return &lineWriter{each: func(line string) error {
		if log.Len() < maxClientLog {
			log.WriteString(line)
		}
		return nil
	}}
}

// lineWriter passes on whole lines, so that a secret is never split between two writes.
type lineWriter struct {
	each    func(line string) error
	partial []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for line := range bytes.Lines(data) {
		w.partial = append(w.partial, line...)
		if line[len(line)-1] != '\n' {
			break
		}
		if err := w.each(string(w.partial)); err != nil {
			return 0, err
		}
		w.partial = w.partial[:0]
	}
	return len(data), nil
}

// Close passes on a last line that has no end.
func (w *lineWriter) Close() error {
	if len(w.partial) == 0 {
		return nil
	}
	_, err := w.Write([]byte{'\n'})
	return err
}
