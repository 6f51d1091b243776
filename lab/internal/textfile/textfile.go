// Package textfile reads text as editors save it.
package textfile

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"flinklab/lab/internal/problem"
)

// NewReader drops a byte order mark, and decodes UTF-16 if the mark says so.
// Input without a mark passes through byte for byte.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Read returns all of r as NewReader decodes it, with LF for every line end. It refuses text that is not UTF-8,
// because its letters would be misread. It also refuses more than limit bytes, without reading the rest.
func Read(r io.Reader, limit int64) (string, error) {
	text, err := io.ReadAll(io.LimitReader(NewReader(r), limit+1))
	if err != nil {
		return "", err
	}
	if int64(len(text)) > limit {
		return "", problem.Input("the text is larger than the limit of %s", size(limit)).
			Try("Check that this is the right file, or split it.")
	}
	if !utf8.Valid(text) {
		return "", problem.Input("it is not UTF-8 text").Try("Save it as UTF-8.")
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), nil
}

func size(bytes int64) string {
	if bytes > 0 && bytes%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d bytes", bytes)
}
