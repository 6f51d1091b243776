package records

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"path"
	"strings"
	"unicode/utf8"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/textfile"
)

const (
	gzipMagic = "\x1f\x8b"
	pdfMagic  = "%PDF-1"
	// headSize is how many bytes at the start of a file are used to tell text from binary data.
	headSize = 8 << 10
	// readSize is the size of one read from a file.
	readSize = 64 << 10
)

// extension returns the lower-case end of a file's name, without a final .gz.
func extension(name string) string {
	return path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
}

// decodeFile returns the text in r. It undoes gzip and UTF-16, and drops a byte order mark.
func decodeFile(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	first, err := buffered.Peek(1)
	if err != nil {
		return nil, err
	}
	if first[0] == gzipMagic[0] {
		if magic, _ := buffered.Peek(len(gzipMagic)); string(magic) == gzipMagic {
			unpacked, err := gzip.NewReader(bufio.NewReaderSize(buffered, readSize))
			if err != nil {
				return nil, err
			}
			return withoutBOM(bufio.NewReader(unpacked))
		}
	}
	return withoutBOM(buffered)
}

// withoutBOM removes a byte order mark, and decodes UTF-16. Input that starts with ASCII has no mark, and skips
// the decoder. The decoder would delay a short first line from a pipe, and its 4 KiB reads make long lines slow.
func withoutBOM(r *bufio.Reader) (io.Reader, error) {
	first, err := r.Peek(1)
	if err != nil || first[0] < utf8.RuneSelf {
		return r, err
	}
	return textfile.NewReader(r), nil
}

const (
	saveAsCSV = "Save the sheet as CSV, in UTF-8."
	unpack    = "Unpack it first. Only gzip is read as it is."
	convert   = "Convert it to text with one record a line."
)

// binaryFormats names the files that people mistake for record files, by their first bytes.
var binaryFormats = []struct{ magic, what, next string }{
	{"PK\x03\x04", "a spreadsheet or a zip archive", saveAsCSV + " Unpack an archive first."},
	{"\xd0\xcf\x11\xe0", "a spreadsheet or another Office file", saveAsCSV},
	{"\x28\xb5\x2f\xfd", "compressed with zstd", unpack},
	{"\xfd7zXZ", "compressed with xz", unpack},
	{"\x04\x22\x4d\x18", "compressed with lz4", unpack},
	{"BZh9", "compressed with bzip2", unpack},
	{"PAR1", "a Parquet file", convert},
	{"Obj\x01", "an Avro file", convert},
	{pdfMagic, "a PDF file", convert},
}

// checkText fails if head is the start of a binary file, whose line breaks are there by chance.
// Text in an encoding such as GBK passes.
func checkText(head []byte) error {
	head = head[:min(len(head), headSize)]
	zeros := bytes.Count(head, []byte{0})
	// Text may begin with the same letters as a binary format.
	line, _, _ := bytes.Cut(head, []byte("\n"))
	binary := zeros > 0 || bytes.ContainsFunc(line, isControl) || !utf8.Valid(line) ||
		bytes.HasPrefix(head, []byte(pdfMagic))
	for _, format := range binaryFormats {
		if binary && bytes.HasPrefix(head, []byte(format.magic)) {
			return problem.Input("this is %s, not text with one record a line", format.what).Try("%s", format.next)
		}
	}
	// A few zero bytes in text are allowed: they may be in a record that is bad on purpose.
	wholeLines := head[:bytes.LastIndexByte(head, '\n')+1]
	if zeros > len(head)/4 || zeros > 0 && !utf8.Valid(wholeLines) {
		return problem.Input("this is binary data or UTF-16 without a byte order mark: it has zero bytes").
			Try("Save text as UTF-8. Write a binary record as an envelope with valueBase64.")
	}
	return nil
}

func isControl(r rune) bool { return r < '\t' || '\r' < r && r < ' ' }
