package textfile

import (
	"crypto/rand"
	"strings"
	"testing"

	"flinklab/lab/internal/problem"
)

func TestReadGivesTheSameTextHoweverItWasSaved(t *testing.T) {
	for name, saved := range map[string]string{
		"plain":    "a\n中\n",
		"CRLF":     "a\r\n中\r\n",
		"CR":       "a\r中\r",
		"BOM":      "\xef\xbb\xbfa\n中\n",
		"UTF-16LE": "\xff\xfea\x00\r\x00\n\x00\x2d\x4e\n\x00",
		"UTF-16BE": "\xfe\xff\x00a\x00\n\x4e\x2d\x00\n",
	} {
		if text, err := Read(strings.NewReader(saved), 100); text != "a\n中\n" || err != nil {
			t.Errorf("%s: got %q, %v", name, text, err)
		}
	}
}

func TestReadRefusesEndlessInput(t *testing.T) {
	_, err := Read(rand.Reader, 1<<20)
	if err == nil || problem.Of(err).Kind != problem.BadInput || !strings.Contains(err.Error(), "1 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestReadRefusesOtherEncodings(t *testing.T) {
	if text, err := Read(strings.NewReader("caf\xe9"), 4); err == nil || problem.Of(err).Next != "Save it as UTF-8." {
		t.Errorf("got %q, %v", text, err)
	}
}
