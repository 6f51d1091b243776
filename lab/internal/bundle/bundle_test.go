package bundle

import (
	"archive/tar"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runner"
)

func good() Manifest {
	return Manifest{Format: format, Platform: "linux/" + runtime.GOARCH, Entries: []string{"k"}}
}

// write makes a bundle whose one entry holds an empty file of that name.
func write(t *testing.T, manifest Manifest, name string) string {
	t.Helper()
	oneFile := func(w io.Writer) error {
		files := tar.NewWriter(w)
		return errors.Join(files.WriteHeader(&tar.Header{Name: name}), files.Close())
	}
	path := filepath.Join(t.TempDir(), "lab.bundle")
	if err := writeFile(t.Context(), path, []member{
		{manifestMember, func(w io.Writer) error { return json.NewEncoder(w).Encode(manifest) }},
		{imagesMember, oneFile}, {entryMember("k"), oneFile},
	}); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAnyChangedOrMissingByteIsRefused(t *testing.T) {
	path := write(t, good(), "a.jar")
	opened, err := Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	whole, err := os.ReadFile(path)
	if err := errors.Join(err, opened.Close()); err != nil {
		t.Fatal(err)
	}
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, whole[:i]} {
			if err := os.WriteFile(path, damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			if _, err := Open(t.Context(), path); err == nil || problem.Of(err).Kind != problem.BadInput {
				t.Fatalf("damage at byte %d gives %v", i, err)
			}
		}
	}
}

func TestAnIntactBundleCanStillBeRefused(t *testing.T) {
	newer, foreign, incomplete := good(), good(), good()
	newer.Format++
	foreign.Platform = "linux/s390x"
	incomplete.Repository = true
	for want, path := range map[string]string{
		"has format 2":       write(t, newer, "a.jar"),
		"is for linux/s390x": write(t, foreign, "a.jar"),
		repositoryMember:     write(t, incomplete, "a.jar"),
		"outside":            write(t, good(), "../a.jar"),
	} {
		if _, err := Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestOnlyABundleIsReplaced(t *testing.T) {
	path := write(t, good(), "a.jar")
	if target, err := NewTarget(path, "darwin/arm64"); err != nil || target.arch != "arm64" {
		t.Errorf("got %v, %v", target, err)
	}
	if err := os.WriteFile(path, []byte("notes"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := NewTarget(path, "amd64"); err == nil {
		t.Error("a user's file would be overwritten")
	}
}

func TestEverythingThatShipsResolves(t *testing.T) {
	names, err := Everything()
	if err != nil {
		t.Fatal(err)
	}
	needs, err := Needs(names, runner.LoadOptions{})
	if err != nil || len(needs) < len(names) || !hasJobs(needs) {
		t.Errorf("%d needs for %d names, with jobs: %t, %v", len(needs), len(names), hasJobs(needs), err)
	}
}
