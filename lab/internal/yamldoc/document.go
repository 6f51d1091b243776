// Package yamldoc decodes the YAML files that users write into Go structs. It is strict, remembers
// the line of each value, reports all problems at once, and makes JSON Schemas from the same structs.
package yamldoc

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/userfile"
)

// maxShown is how many problems are listed before the rest are only counted.
const maxShown = 50

// Document is a decoded file. It knows the line that each value came from, and
// collects problems so that Err can report them all at once.
type Document struct {
	name   string
	folder userfile.Folder
	// at and broken are keyed by a pointer into the decoded value, or by an entry.
	at map[any]Position
	// broken holds what the decoder has already complained of, so that checks do not report it again.
	broken   map[any]bool
	problems []finding
	reads    []string
}

type finding struct {
	at         Position
	text, next string
}

// entry stands for one key of a map, which has no address.
type entry struct {
	owner uintptr
	key   string
}

// Entry returns the target, for Report, that stands for one key of a map.
func Entry(owner any, key string) any { return entry{reflect.ValueOf(owner).Pointer(), key} }

// New returns an empty document, for checking values that came from no file.
func New(name string, folder userfile.Folder) *Document {
	return &Document{name: name, folder: folder, at: map[any]Position{}, broken: map[any]bool{}}
}

// Position is a line of a file.
type Position struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Name is the file's name, as messages show it.
func (d *Document) Name() string { return d.name }

// SetPosition says that a value came from elsewhere, such as a flag. The zero Position means that it was not given.
func (d *Document) SetPosition(target any, at Position) {
	if at == (Position{}) {
		delete(d.at, target)
	} else {
		d.at[target] = at
	}
}

// Find returns the file, or the folder, that the document calls name.
func (d *Document) Find(name string, wantFolder bool) (userfile.File, error) {
	file, err := userfile.Find(d.folder, name, wantFolder)
	if err == nil {
		d.reads = append(d.reads, file.String())
	}
	return file, err
}

// Position returns where the value that target points to was written.
func (d *Document) Position(target any) Position {
	if at, ok := d.at[target]; ok {
		return at
	}
	return Position{File: d.name}
}

// Report records a problem with the value that target points to. A nil err is no problem.
func (d *Document) Report(target any, err error) {
	if err != nil && !d.broken[target] {
		d.ReportAt(d.Position(target), err)
	}
}

// ReportAt records a problem at a line.
func (d *Document) ReportAt(at Position, err error) {
	d.problems = append(d.problems, finding{at, err.Error(), problem.Of(err).Next})
}

// blockText marks text that starts on the line after its key, as it does after | and >.
type blockText struct{ target any }

// TextStart returns where the first line of a text is.
func (d *Document) TextStart(target *string) Position {
	if at, ok := d.at[blockText{target}]; ok {
		return at
	}
	return d.Position(target)
}

// Given reports whether the value that target points to was written, even if as zero.
func (d *Document) Given(target any) bool {
	_, ok := d.at[target]
	return ok
}

// FirstGiven returns the first of targets that was written: the one to blame for a bad combination.
func (d *Document) FirstGiven(targets ...any) any {
	return targets[max(0, slices.IndexFunc(targets, d.Given))]
}

// Reads lists the other files and folders that the document names.
func (d *Document) Reads() []string {
	return slices.Compact(slices.Sorted(slices.Values(d.reads)))
}

// Err returns every problem so far as one error, in the order of the lines, or nil.
func (d *Document) Err() error {
	slices.SortStableFunc(d.problems, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.at.File, b.at.File), cmp.Compare(a.at.Line, b.at.Line))
	})
	d.problems = slices.Compact(d.problems)
	switch len(d.problems) {
	case 0:
		return nil
	case 1:
		only := d.problems[0]
		return problem.Input("%w", &Error{only.String(), only}).Try("%s", only.next)
	}
	var list strings.Builder
	for _, found := range d.problems[:min(len(d.problems), maxShown)] {
		fmt.Fprintf(&list, "\n  %s", found)
		if found.next != "" {
			fmt.Fprintf(&list, "\n    %s", found.next)
		}
	}
	if rest := len(d.problems) - maxShown; rest > 0 {
		fmt.Fprintf(&list, "\n  and %d more", rest)
	}
	message := fmt.Sprintf("%d problems:%s", len(d.problems), list.String())
	return problem.Input("%w", &Error{message, d.problems[0]})
}

// Error is what the error of Document.Err wraps.
type Error struct {
	message string
	first   finding
}

func (e *Error) Error() string { return e.message }

// First returns the first problem without its position, and what to do about it.
func (e *Error) First() (text, next string) { return e.first.text, e.first.next }

func (f finding) String() string {
	if f.at.File == "" {
		return f.text
	}
	return fmt.Sprintf("%s: %s", f.at, f.text)
}
