package repro

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"flinklab/lab/internal/explain"
	"flinklab/lab/internal/labfile"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEveryEntryHasARecipe(t *testing.T) {
	for _, entry := range must(explain.Shipped()).Entries {
		recipe, err := Load(entry.ID, labfile.Overrides{})
		if err != nil {
			t.Errorf("%s: %v", entry.ID, err)
		} else if len(recipe.output) == 0 {
			t.Errorf("%s expects no records", entry.ID)
		}
	}
}

func TestValidateReportsLines(t *testing.T) {
	file := filepath.Join(t.TempDir(), recipeFile)
	text := "change: c\nbreak: {drop: [x], colour: red}\nfix:\n  steps:\n    - fault: {restart: jobmanager}\n"
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	err := Validate(file, nil)
	for _, want := range []string{"repro.yaml:2", "colour", "repro.yaml:5", "needs a name"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestPipelines(t *testing.T) {
	recipe := Recipe{
		pipeline:    "(\n  " + connectorOption + "\n  ${kafka},\n  last\n)\n",
		Prepare:     Edit{Replace: []Replacement{{Old: "last", New: "final"}}},
		Break:       Edit{Drop: []string{"'b'"}},
		QuickClient: true,
	}
	sql := must(recipe.pipelines("'a' = '1',\n'b' = '2'\n"))
	want := "@@ -3,2 +3,3 @@\n   'a' = '1',\n+  'b' = '2',\n   final\n"
	if hunks(sql.broken, sql.fixed, 1) != want {
		t.Errorf("got %q", hunks(sql.broken, sql.fixed, 1))
	}
	onlyQuickIsShort := strings.Contains(sql.quick, "timeout.ms") &&
		!strings.Contains(sql.broken+sql.fixed, "timeout.ms")
	if !strings.Contains(sql.fixed, "final") || !onlyQuickIsShort {
		t.Errorf("got %+v", sql)
	}
	if _, err := recipe.pipelines("'a' = '1'"); err == nil {
		t.Error("a break that changes nothing was accepted")
	}
}

func TestUndoPutsFilesBackAndTheDiffShowsIt(t *testing.T) {
	dir := t.TempDir()
	files := fstest.MapFS{}
	for _, service := range []string{"a", "b", "c"} {
		files[service+"/conf/config.yaml"] = &fstest.MapFile{Data: []byte("one: 1\ntwo: 2\n")}
		files[service+"/lib/right.jar"] = &fstest.MapFile{Data: []byte("right")}
	}
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	root, services := must(os.OpenRoot(dir)), []string{"a", "b", "c", "absent"}
	defer root.Close()
	working := must(takeSnapshot(root, services))
	for _, config := range []string{"changed twice\n", "one: 1\n"} {
		err := recordChanges(root, services, func() error {
			return errors.Join(
				root.WriteFile("a/conf/config.yaml", []byte(config), 0o600),
				root.WriteFile("b/conf/config.yaml", []byte(config), 0o600),
				root.RemoveAll("b/lib/right.jar"),
				root.WriteFile("b/lib/wrong.jar", []byte(config), 0o600))
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	broken := must(takeSnapshot(root, services))
	if restarted := must(undo(root)); !slices.Equal(restarted, []string{"a", "b"}) {
		t.Errorf("would restart %v", restarted)
	}
	fixed := must(takeSnapshot(root, services))
	if left := working.changed(fixed); len(left) > 0 {
		t.Errorf("not put back: %v", left)
	}
	if _, err := root.Stat(UndoFolder); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%s is left: %v", UndoFolder, err)
	}
	want := []Difference{
		{[]string{"a", "b"}, "conf/config.yaml", "@@ -1 +1,2 @@\n one: 1\n+two: 2\n"},
		{[]string{"b"}, "lib/right.jar", "+(the whole file)\n"},
		{[]string{"b"}, "lib/wrong.jar", "-(the whole file)\n"},
	}
	if got := differences(broken, fixed); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWatcherNeedsEveryText(t *testing.T) {
	w := newWatcher([]string{"first", "second"})
	w.read("two", "noise\n")
	w.read("two", "the first line\n")
	w.read("one", "first again\n")
	if _, missing := w.matches(); missing != "second" {
		t.Fatalf("missing %q", missing)
	}
	w.read("two", "the second line\n")
	<-w.foundAll
	want := []LogMatch{{[]string{"one", "two"}, "the first line"}, {[]string{"two"}, "the second line"}}
	if seen, _ := w.matches(); !reflect.DeepEqual(seen, want) {
		t.Errorf("got %v", seen)
	}
}
