package classlist

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func jarOf(t *testing.T, name string, content []byte) []byte {
	t.Helper()
	var jar bytes.Buffer
	w := zip.NewWriter(&jar)
	entry, _ := w.Create(name)
	_, _ = entry.Write(content)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return jar.Bytes()
}

func entryOf(t *testing.T, jar []byte, name string) []byte {
	t.Helper()
	r, err := zip.NewReader(bytes.NewReader(jar), int64(len(jar)))
	if err != nil {
		t.Fatal(err)
	}
	content, err := fs.ReadFile(r, name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestUnnestLeavesAPointerToAnUncompressedJar(t *testing.T) {
	lib, folder := t.TempDir(), t.TempDir()
	class := bytes.Repeat([]byte("class"), 100)
	outer := jarOf(t, "flink-rpc-akka.jar", jarOf(t, "A.class", class))
	if err := os.WriteFile(filepath.Join(lib, "dist.jar"), outer, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := Unnest(lib, folder, "/lab/archives/"); err != nil {
		t.Fatal(err)
	}
	plain, _ := os.ReadFile(filepath.Join(folder, "flink-rpc-akka.jar"))
	if !bytes.Contains(plain, class) || !bytes.Equal(entryOf(t, plain, "A.class"), class) {
		t.Error("the class is compressed or changed")
	}
	if info, err := os.Stat(filepath.Join(folder, "pointers.jar")); err != nil || info.ModTime().Nanosecond() != 0 {
		t.Errorf("its time would not survive a bundle: %v, %v", info, err)
	}
	pointers, _ := os.ReadFile(filepath.Join(folder, "pointers.jar"))
	manifest := entryOf(t, entryOf(t, pointers, "flink-rpc-akka.jar"), "META-INF/MANIFEST.MF")
	if !strings.Contains(string(manifest), "Class-Path: /lab/archives/flink-rpc-akka.jar\n") {
		t.Errorf("the pointer says %q", manifest)
	}
}
