package workdir

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/testkit"
)

const absent = "(absent)"

func sync(d Dir, files ...File) error {
	plan, err := d.Plan(files)
	if err != nil {
		return err
	}
	return plan.Apply()
}

func content(t *testing.T, d Dir, name string) string {
	t.Helper()
	text, err := os.ReadFile(d.Path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return absent
	}
	testkit.Must(t, err)
	return string(text)
}

func put(t *testing.T, d Dir, name, text string) {
	t.Helper()
	if text == absent {
		testkit.Must(t, os.Remove(d.Path(name)))
		return
	}
	testkit.Must(t, os.MkdirAll(filepath.Dir(d.Path(name)), 0o700))
	testkit.Must(t, os.WriteFile(d.Path(name), []byte(text), 0o600))
}

func TestSyncKeepsTheUsersWork(t *testing.T) {
	for name, c := range map[string]struct {
		ownership          Ownership
		edit, second, want string
		conflict           bool
	}{
		"untouched file follows the settings": {Editable, "one", "two", "two", false},
		"edit survives the same settings":     {Editable, "mine", "one", "mine", false},
		"edit conflicts with new settings":    {Editable, "mine", "two", "mine", true},
		"edit that matches the new settings":  {Editable, "two", "two", "two", false},
		"deleted configuration comes back":    {Editable, absent, "one", "one", false},
		"deleted jar stays deleted":           {Removable, absent, "one", absent, false},
		"starter never conflicts":             {Starter, "mine", "two", "mine", false},
		"generated file is rewritten":         {Generated, "mine", "one", "one", false},
		"unwanted file goes":                  {Editable, "one", absent, absent, false},
		"unwanted file stays once edited":     {Editable, "mine", absent, "mine", false},
	} {
		t.Run(name, func(t *testing.T) {
			d := Dir(t.TempDir())
			file := func(text string) []File {
				if text == absent {
					return nil
				}
				return []File{{Name: "service/file", Content: []byte(text), Ownership: c.ownership}}
			}
			testkit.Must(t, sync(d, file("one")...))
			put(t, d, "service/file", c.edit)
			err := sync(d, file(c.second)...)
			conflict := err != nil && problem.Of(err).Kind == problem.BadInput
			if conflict != c.conflict || err != nil && !conflict {
				t.Errorf("error = %v, want a conflict: %v", err, c.conflict)
			}
			if got := content(t, d, "service/file"); got != c.want {
				t.Errorf("file holds %q, want %q", got, c.want)
			}
		})
	}
}

func TestAConflictChangesNothing(t *testing.T) {
	d := Dir(t.TempDir())
	put(t, d, "compose.yaml", "mine")
	err := sync(d, File{Name: "other", Content: []byte("x")}, File{Name: "compose.yaml", Content: []byte("lab's")})
	if err == nil || !strings.Contains(err.Error(), "compose.yaml") {
		t.Fatalf("error = %v, want one that names compose.yaml", err)
	}
	entries, _ := os.ReadDir(string(d))
	if len(entries) != 1 || content(t, d, "compose.yaml") != "mine" {
		t.Errorf("the folder changed: %v", entries)
	}
}

func TestCopiesAreIndependentAndFollowTheirSource(t *testing.T) {
	cache, d := Dir(t.TempDir()), Dir(t.TempDir())
	put(t, cache, "a.jar", "first")
	jars := []File{{Name: "one/a.jar", Source: cache.Path("a.jar")}, {Name: "two/a.jar", Source: cache.Path("a.jar")}}
	testkit.Must(t, sync(d, jars...))
	put(t, cache, "a.jar", "rebuilt")
	testkit.Must(t, sync(d, jars...))
	put(t, d, "one/a.jar", "replaced")
	if two, source := content(t, d, "two/a.jar"), content(t, cache, "a.jar"); two != "rebuilt" || source != "rebuilt" {
		t.Errorf("the other copy holds %q and the source %q", two, source)
	}
}

func TestADeletedServiceFolderIsRestored(t *testing.T) {
	d := Dir(t.TempDir())
	jar := File{Name: "jobmanager/lib/a.jar", Content: []byte("jar"), Ownership: Removable}
	testkit.Must(t, sync(d, jar))
	testkit.Must(t, os.RemoveAll(d.Path("jobmanager")))
	testkit.Must(t, sync(d, jar))
	if got := content(t, d, jar.Name); got != "jar" {
		t.Errorf("the jar holds %q", got)
	}
}

func TestPurgeLeavesOnlyTheUsersFiles(t *testing.T) {
	d := Dir(filepath.Join(t.TempDir(), "lab"))
	files := []File{
		{Name: "init.sql", Content: []byte("-- empty")},
		{Name: "kafka1/server.properties", Content: []byte("a=1")},
	}
	testkit.Must(t, sync(d, files...))
	for _, name := range []string{
		"init.sql", "kafka1/server.properties", "notes/todo.txt",
		"data/flink/input.csv", "data/kafka-4-x1/log", "jobmanager/log/x.log",
	} {
		put(t, d, name, "changed")
	}
	outputs := []string{"data/kafka-*", "jobmanager/log"}
	kept, err := d.Purge(outputs...)
	testkit.Must(t, err)
	slices.Sort(kept)
	if want := []string{"data/flink/input.csv", "init.sql", "notes/todo.txt"}; !slices.Equal(kept, want) {
		t.Fatalf("kept %v, want %v", kept, want)
	}
	for _, name := range kept {
		put(t, d, name, absent)
	}
	_, err = d.Purge(outputs...)
	testkit.Must(t, err)
	if _, err := os.Stat(string(d)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the folder is still there: %v", err)
	}
}

func TestAnInterruptedWriteLeavesNoFileThatLooksLikeTheUsers(t *testing.T) {
	cache, d := Dir(t.TempDir()), Dir(filepath.Join(t.TempDir(), "lab"))
	put(t, cache, "a.jar", "jar")
	jar := File{Name: "jobmanager/a.jar", Source: cache.Path("a.jar"), Ownership: Removable}
	keytab := File{Name: "jobmanager/user.keytab", Content: []byte("key")}
	interrupt := func(compose string) {
		plan, err := d.Plan([]File{jar, keytab, {Name: "compose.yaml", Content: []byte(compose)}})
		testkit.Must(t, err)
		// The copies come last, so without the jar's source the other files are written, and no more.
		testkit.Must(t, os.Rename(jar.Source, jar.Source+".away"))
		if err := plan.Apply(); !errors.Is(err, fs.ErrNotExist) {
			t.Fatal(err)
		}
		testkit.Must(t, os.Rename(jar.Source+".away", jar.Source))
	}
	interrupt("one")
	interrupt("two")
	if kept, err := d.Purge(); err != nil || len(kept) > 0 {
		t.Errorf("purging kept %v, %v", kept, err)
	}

	testkit.Must(t, sync(d, jar))
	testkit.Must(t, os.RemoveAll(d.Path("jobmanager")))
	interrupt("one")
	testkit.Must(t, sync(d, jar))
	if got := content(t, d, jar.Name); got != "jar" {
		t.Errorf("the jar holds %q", got)
	}
}

func TestNames(t *testing.T) {
	for _, name := range []string{"", "../x", "a/b", ".", "A", "-a", "a b", "实验", strings.Repeat("a", maxName+1)} {
		if _, err := Named("home", name); err == nil {
			t.Errorf("%q was accepted", name)
		}
		if _, err := Named("home", NameFrom(name)); err != nil {
			t.Errorf("NameFrom(%q): %v", name, err)
		}
	}
	if NameFrom("My Lab") != "my-lab" || NameFrom("实验 a") == NameFrom("测试 a") {
		t.Errorf("got %q, %q and %q", NameFrom("My Lab"), NameFrom("实验 a"), NameFrom("测试 a"))
	}
	if Dir("/ann/labs/x").Project() == Dir("/bob/labs/x").Project() {
		t.Error("two users' labs share a project")
	}
}

func TestNoLinkLeadsOutOfTheFolder(t *testing.T) {
	outside, d := Dir(t.TempDir()), Dir(t.TempDir())
	put(t, outside, "a.jar", "jar")
	jar := File{Name: "jobmanager/lib/a.jar", Content: []byte("jar")}
	testkit.Must(t, sync(d, jar))
	testkit.Must(t, os.RemoveAll(d.Path("jobmanager/lib")))
	testkit.Must(t, os.Symlink(string(outside), d.Path("jobmanager/lib")))
	if _, err := d.Read(jar.Name); err == nil || d.Put(File{Name: jar.Name, Content: []byte("changed")}) == nil {
		t.Error("a link was followed")
	}
	_, err := d.Purge()
	testkit.Must(t, err)
	if got := content(t, outside, "a.jar"); got != "jar" {
		t.Errorf("the file outside holds %q", got)
	}
}
