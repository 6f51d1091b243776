package archive

import (
	"archive/tar"
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func tarOf(t *testing.T, headers ...tar.Header) *bytes.Buffer {
	t.Helper()
	var stream bytes.Buffer
	w := tar.NewWriter(&stream)
	for _, header := range headers {
		if err := w.WriteHeader(&header); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return &stream
}

func TestUntarKeepsTimesAndDropsSpecialBits(t *testing.T) {
	dir, then := t.TempDir(), time.Unix(1_600_000_000, 0)
	stream := tarOf(t, tar.Header{Name: "bin/flink", Mode: 0o4755, ModTime: then})
	if err := (Folder{Dir: dir}).Untar(stream); err != nil {
		t.Fatal(err)
	}
	info, err := os.Stat(filepath.Join(dir, "bin", "flink"))
	if err != nil || !info.ModTime().Equal(then) || info.Mode()&0o100 == 0 || info.Mode()&os.ModeSetuid != 0 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestNothingIsWrittenOutside(t *testing.T) {
	outside := t.TempDir()
	for name, headers := range map[string][]tar.Header{
		"parent":         {{Name: "../x"}},
		"absolute":       {{Name: filepath.ToSlash(filepath.Join(outside, "x"))}},
		"through a link": {{Name: "up", Typeflag: tar.TypeSymlink, Linkname: ".."}, {Name: "up/x"}},
		"over a link":    {{Name: "x", Typeflag: tar.TypeSymlink, Linkname: "../x"}, {Name: "x"}},
		"hard link":      {{Name: "y", Typeflag: tar.TypeLink, Linkname: "../x"}},
		"device":         {{Name: "x", Typeflag: tar.TypeChar}},
	} {
		dir, err := os.MkdirTemp(outside, "")
		if err != nil {
			t.Fatal(err)
		}
		untarErr := Folder{Dir: dir, Links: true}.Untar(tarOf(t, headers...))
		checkErr := Folder{}.Check(tarOf(t, headers...))
		if untarErr == nil || checkErr == nil {
			t.Errorf("%s: accepted", name)
		}
		if _, err := os.Lstat(filepath.Join(outside, "x")); err == nil {
			t.Fatalf("%s: wrote outside", name)
		}
	}
}
