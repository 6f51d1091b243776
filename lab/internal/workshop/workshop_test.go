package workshop

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"flinklab/lab/internal/explain"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/testkit"
	"flinklab/lab/internal/workdir"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func writeAll(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		testkit.Must(t, os.WriteFile(path, []byte(text), 0o600))
	}
}

func twoLessons(t *testing.T) *Workshop {
	t.Helper()
	dir := t.TempDir()
	writeAll(t, dir, map[string]string{
		workshopFile: "version: 1\ntitle: T\nlessons:\n  - {folder: one, checks: &c [{goal: g, job: j}]}\n" +
			"  - {folder: two, lab: kerberos, checks: *c}\n",
		"one/lesson.md": "\ufeff# First\r\n\r\nwhy\r\n\r\n## HINT 1\r\n\r\nlook\r\n\r\n" +
			"## Do\r\n\r\nit\r\n\r\n## Solution\r\n\r\nso\r\n",
		"one/start/a.sql":      "start",
		"one/start/.envrc":     "hidden",
		"one/solution/a.sql":   "solved",
		"two/lesson.md":        "# Second",
		"two/start/data/b.txt": "b",
	})
	return must(Load(dir))
}

func TestALessonIsSortedIntoItsParts(t *testing.T) {
	w := twoLessons(t)
	one := w.Lessons[0]
	testkit.Equal(t, one.Title, "First")
	testkit.Equal(t, one.Text, "why\n\n## Do\n\nit")
	testkit.Equal(t, one.Hints, []string{"look"})
	testkit.Equal(t, one.Explanation, "so")
	if len(one.startFiles) != 1 {
		t.Errorf("a hidden file would be copied: %v", one.startFiles)
	}
	if labs := w.Labs(); len(labs) != 2 || !labs[1].Security.Kerberos() {
		t.Errorf("got %+v", labs)
	}
}

func TestALessonStartsWithEarlierSolutions(t *testing.T) {
	w := twoLessons(t)
	for i, want := range []string{"start", "solved"} {
		if got := string(must(w.filesAt(&w.Lessons[i]).read("a.sql"))); got != want {
			t.Errorf("lesson %d has %q", i+1, got)
		}
	}
}

func backupTexts(dir string) (texts []string) {
	for _, name := range must(filepath.Glob(filepath.Join(dir, backupFolder, "*", "*"))) {
		texts = append(texts, string(must(os.ReadFile(name))))
	}
	return texts
}

func TestOnlyTheAttendeesWorkIsKept(t *testing.T) {
	w, dir := twoLessons(t), t.TempDir()
	for _, mine := range []string{"start", "first try", "solved", "second try"} {
		writeAll(t, dir, map[string]string{"a.sql": mine})
		putSolution := func(f *workFolder) error { return f.put(w.Lessons[0].solutionFiles, w.provides) }
		testkit.Must(t, inFolder(t.Context(), dir, putSolution))
	}
	if got := backupTexts(dir); !slices.Equal(got, []string{"first try", "second try"}) {
		t.Errorf("kept %q", got)
	}
}

func TestNotesInTheLessonAreKept(t *testing.T) {
	dir := t.TempDir()
	write := func(page string) {
		if err := inFolder(t.Context(), dir, func(f *workFolder) error { return f.writeLesson(page) }); err != nil {
			t.Fatal(err)
		}
	}
	write("one")
	write("two")
	noted := "my note " + string(must(os.ReadFile(filepath.Join(dir, lessonCopy))))
	writeAll(t, dir, map[string]string{lessonCopy: noted})
	write("three")
	if got := backupTexts(dir); !slices.Equal(got, []string{noted}) {
		t.Errorf("kept %q", got)
	}
}

func TestNoWriteLeavesTheWorkFolder(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(dir, "data")); err != nil {
		t.Fatal(err)
	}
	files := fileSet{"data/b.txt": fstest.MapFS{"data/b.txt": {Data: []byte("b")}}}
	err := inFolder(t.Context(), dir, func(f *workFolder) error { return f.put(files, nil) })
	if left := must(os.ReadDir(outside)); err == nil || len(left) > 0 {
		t.Errorf("got %v, and wrote %v", err, left)
	}
}

func TestACheckRunsOnlyDefinitions(t *testing.T) {
	dir := t.TempDir()
	writeAll(t, dir, map[string]string{"a.sql": `-- mine
create table a (x AS (1 + 1)) WITH ('k' = 'v');
INSERT INTO b SELECT * FROM a;
CREATE TABLE c WITH ('k' = 'v') AS SELECT * FROM a;
SET 'pipeline.name' = 'x';
CREATE VIEW v AS SELECT * FROM a;
SELECT * FROM v;
`})
	var lines []int
	for _, statement := range must(readDefinitions(dir, "a.sql")) {
		lines = append(lines, statement.At.Line)
	}
	if !slices.Equal(lines, []int{2, 6}) {
		t.Errorf("would run the lines %v", lines)
	}
}

func TestProgressOfAnotherFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	if _, err := loadState(dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with no progress: %v", err)
	}
	if err := workdir.Dir(dir).Save(stateName, state{Format: stateFormat + 1}); err != nil {
		t.Fatal(err)
	}
	if _, err := loadState(dir); err == nil || problem.Of(err).Kind != problem.Environment {
		t.Errorf("got %v", err)
	}
}

func TestASeedAlwaysPicksTheSameFault(t *testing.T) {
	seen := map[string]bool{}
	for seed := range 12 {
		recipe := must(pickRecipe(fmt.Sprint(seed), false))
		if again := must(pickRecipe(fmt.Sprint(seed), false)); again.Entry.ID != recipe.Entry.ID {
			t.Errorf("seed %d gives %s, then %s", seed, recipe.Entry.ID, again.Entry.ID)
		}
		if own := must(Load("troubleshooting")).Lab; !needsOnly(recipe, own) {
			t.Errorf("%s needs more than the troubleshooting workshop", recipe.Entry.ID)
		}
		seen[recipe.Entry.ID] = true
	}
	if len(seen) < 6 {
		t.Errorf("12 seeds give only %v", seen)
	}
}

func TestShippedWorkshopsAreComplete(t *testing.T) {
	catalogue := must(explain.Shipped())
	entryName := regexp.MustCompile("`([a-z-]+)` in the catalogue")
	docs := string(must(os.ReadFile("../../../docs/workshops.md")))
	for _, name := range ShippedNames() {
		w := must(Load(name))
		if minutes := w.Minutes(); len(w.Lessons) < 6 || minutes < 60 || minutes > 90 {
			t.Errorf("%s has %d lessons in %d minutes", name, len(w.Lessons), minutes)
		}
		row := fmt.Sprintf("| `%s` | %d | %d min |", name, len(w.Lessons), w.Minutes())
		if !strings.Contains(docs, row) {
			t.Errorf("the docs lack %s", row)
		}
		for _, lesson := range w.Lessons {
			if len(lesson.Hints) < 2 || lesson.Explanation == "" {
				t.Errorf("%s/%s lacks hints or a solution", name, lesson.ID())
			}
			for _, named := range entryName.FindAllStringSubmatch(lesson.Explanation, -1) {
				if _, err := catalogue.Find(named[1]); err != nil {
					t.Errorf("%s/%s: %v", name, lesson.ID(), err)
				}
			}
		}
	}
}
