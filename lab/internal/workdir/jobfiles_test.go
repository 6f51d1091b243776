package workdir

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestSweepDeletesMovesAsideAndFollowsNoLink(t *testing.T) {
	outside, d := Dir(t.TempDir()), Dir(t.TempDir())
	put(t, outside, "precious", "outside")
	for _, name := range []string{"gone/a", "doubt/b", "mine/c"} {
		put(t, d, "data/flink/"+name, name)
	}
	must(t, os.Symlink(string(outside), d.Path("data/flink/gone/link")))
	swept, err := d.Sweep(func(f DataFile) Fate {
		switch {
		case f.In("gone"):
			return Delete
		case f.In("doubt"):
			return MoveAside
		}
		return Stay
	})
	must(t, err)
	if !slices.Equal(swept.Names, []string{"doubt/b"}) || content(t, Dir(swept.Folder), "doubt/b") != "doubt/b" {
		t.Errorf("moved aside: %+v", swept)
	}
	if left, _ := filepath.Glob(d.Path("data/flink/*")); len(left) != 1 || content(t, outside, "precious") != "outside" {
		t.Errorf("left: %v", left)
	}
	kept, err := d.Purge()
	must(t, err)
	if want := []string{"data/flink/mine/c", AsideFolder}; !slices.Equal(kept, want) {
		t.Errorf("purging kept %v, want %v", kept, want)
	}
}
