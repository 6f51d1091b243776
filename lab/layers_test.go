package main

import (
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const internal = "flinklab/lab/internal/"

// The table of packages in docs/architecture.md is the rule: a package imports only from its own row and those below.
func TestImportsPointDown(t *testing.T) {
	rowOf := layers(t)
	top := func(name string) string { first, _, _ := strings.Cut(name, "/"); return first }
	err := fs.WalkDir(os.DirFS("internal"), ".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		pkg, err := build.ImportDir(filepath.Join("internal", dir), 0)
		if err != nil {
			return nil //nolint:nilerr // the folder holds no package
		}
		row, listed := rowOf[top(dir)]
		if !listed {
			t.Errorf("the table does not list %s", dir)
		}
		for _, imported := range pkg.Imports {
			if name, ours := strings.CutPrefix(imported, internal); ours && rowOf[top(name)] < row {
				t.Errorf("%s imports %s, which stands above it", dir, name)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// layers returns each package's row in the table, from the top.
func layers(t *testing.T) map[string]int {
	t.Helper()
	page, err := os.ReadFile("../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "| Packages |")
	rowOf := map[string]int{}
	for row, line := range strings.Split(table, "\n") {
		if cells := strings.Split(line, "|"); len(cells) > 2 {
			for _, name := range regexp.MustCompile("`(\\w+)`").FindAllStringSubmatch(cells[1], -1) {
				rowOf[name[1]] = row
			}
		}
	}
	return rowOf
}
