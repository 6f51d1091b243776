package repro

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

// Unchanged lines in a diff. Settings get few, because the lines around them differ between services.
const (
	sqlContext  = 2
	fileContext = 1
)

// Difference is what a fix did to one file.
type Difference struct {
	// Services are those whose copies of the file changed in the same way; none for a file of the lab itself.
	Services []string `json:"services,omitempty"`
	File     string   `json:"file"`
	// Diff holds the hunks of a unified diff, or a line about a file that is not text.
	Diff string `json:"diff"`
}

func hunks(before, after string, context int) string {
	diff, err := udiff.ToUnified("", "", before, udiff.Lines(before, after), context)
	if err != nil {
		return err.Error()
	}
	if start := strings.Index(diff, "@@"); start >= 0 {
		return diff[start:]
	}
	return ""
}

// differences compares two snapshots. A change that is the same in several services is listed once.
func differences(before, after snapshot) []Difference {
	var all []Difference
	indexes := map[[2]string]int{}
	for _, name := range before.changed(after) {
		service, file, _ := strings.Cut(name, "/")
		key := [2]string{file, describeChange(name, before, after)}
		if _, listed := indexes[key]; !listed {
			indexes[key] = len(all)
			all = append(all, Difference{File: file, Diff: key[1]})
		}
		all[indexes[key]].Services = append(all[indexes[key]].Services, service)
	}
	return all
}

func describeChange(name string, before, after snapshot) string {
	old, existed := before[name]
	current, exists := after[name]
	switch {
	case existed && exists && old.mode != current.mode:
		return fmt.Sprintf("-(mode %o)\n+(mode %o)\n", old.mode, current.mode)
	case old.isText() && current.isText():
		return hunks(string(old.content), string(current.content), fileContext)
	case !existed:
		return "+(the whole file)\n"
	case !exists:
		return "-(the whole file)\n"
	}
	return "-(the old file)\n+(the new file)\n"
}

func (f fileState) isText() bool {
	return f.modified.IsZero() && utf8.Valid(f.content) && !bytes.ContainsRune(f.content, 0)
}
