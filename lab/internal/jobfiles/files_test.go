package jobfiles

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"flinklab/lab/internal/testkit"
	"flinklab/lab/internal/workdir"
)

func TestSweepDeletesMovesAsideAndFollowsNoLink(t *testing.T) {
	outside, d := workdir.Dir(t.TempDir()), workdir.Dir(t.TempDir())
	put(t, outside, "precious", "outside")
	for _, name := range []string{"gone/a", "doubt/b", "mine/c"} {
		put(t, d, "data/flink/"+name, name)
	}
	testkit.Must(t, os.Symlink(string(outside), d.Path("data/flink/gone/link")))
	swept, err := sweep(d, func(f File) Action {
		switch {
		case f.In("gone"):
			return Delete
		case f.In("doubt"):
			return MoveAside
		}
		return Stay
	})
	testkit.Must(t, err)
	aside := workdir.Dir(swept.Folder)
	if !slices.Equal(swept.Names, []string{"doubt/b"}) || content(t, aside, "doubt/b") != "doubt/b" {
		t.Errorf("moved aside: %+v", swept)
	}
	left, _ := filepath.Glob(d.Path("data/flink/*"))
	if len(left) != 1 || content(t, outside, "precious") != "outside" {
		t.Errorf("left: %v", left)
	}
	kept, err := d.Purge()
	testkit.Must(t, err)
	if want := []string{"data/flink/mine/c", workdir.AsideFolder}; !slices.Equal(kept, want) {
		t.Errorf("purging kept %v, want %v", kept, want)
	}
}

func TestOnlyExactNamesAreASinks(t *testing.T) {
	const id = "0b0e3c1a-7d2f-4c55-9a3e-5f6f0c1d2e3f"
	const part = "part-" + id
	for name, exact := range map[string]bool{
		part + "-0-12":                                  true,
		part + "-task-0-file-0":                         true,
		"compacted-" + part + "-0-0":                    true,
		".uncompacted-" + part + "-0-0":                 true,
		"." + part + "-0-0.inprogress." + id:            true,
		".staging_17/task-0/" + part + "-task-0-file-0": true,
		part + "-0.bak":                                 false,
		part + "-0-0 (copy)":                            false,
		part + "-0-0-edited.txt":                        false,
		part + "-task-0-file-0.csv":                     false,
		"." + part + "-0-0.swp":                         false,
		".staging_17/notes.txt":                         false,
	} {
		if file := (File{Name: "out/" + name}); file.NamedBySink() != exact || !file.NamedLikeSink() {
			t.Errorf("%s: exact %v, alike %v", name, file.NamedBySink(), file.NamedLikeSink())
		}
	}
}

func put(t *testing.T, d workdir.Dir, name, text string) {
	t.Helper()
	testkit.Must(t, d.Put(workdir.File{Name: name, Content: []byte(text)}))
}

func content(t *testing.T, d workdir.Dir, name string) string {
	t.Helper()
	text, err := d.Read(name)
	testkit.Must(t, err)
	return string(text)
}
