// Package testkit holds the few helpers that unit tests share.
package testkit

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"flinklab/lab/internal/problem"
)

// InFolder makes a working directory that holds files, given as name, text, name, text.
func InFolder(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		Must(t, os.MkdirAll(filepath.Dir(files[i]), 0o700))
		Must(t, os.WriteFile(files[i], []byte(files[i+1]), 0o600))
	}
}

// Must ends the test if there is an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal fails the test unless the values are deeply equal.
func Equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// Refused checks that err is bad input, and that its text and next step hold each of wants.
func Refused(t *testing.T, err error, wants ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("accepted; want %q", wants)
	}
	p := problem.Of(err)
	Equal(t, p.Kind, problem.BadInput)
	for _, want := range wants {
		if shown := err.Error() + "\n" + p.Next; !strings.Contains(shown, want) {
			t.Errorf("%q is not in:\n%s", want, shown)
		}
	}
}
