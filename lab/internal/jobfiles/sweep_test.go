package jobfiles

import (
	"slices"
	"testing"
	"time"

	"flinklab/lab/internal/workdir"
)

func TestSinkFoldersAreOnlyThoseWrittenTo(t *testing.T) {
	got := SinkFolders([]string{
		"CREATE TABLE input (n INT) WITH ('path' = '/data/in')",
		"create temporary table `a`(n INT) WITH ('path'='file:///data/a/')",
		"CREATE TABLE b WITH ('path' = '/data/b') AS SELECT * FROM input",
		"CREATE TABLE whole (n INT) WITH ('path' = '/data')",
		"CREATE TABLE far (n INT) WITH ('path' = '/data/../tmp')",
		"EXECUTE STATEMENT SET BEGIN INSERT INTO a SELECT * FROM input; INSERT INTO whole VALUES (1); END",
		"INSERT OVERWRITE far VALUES (1)",
		"CREATE TABLE input (n INT) WITH ('connector' = 'blackhole')",
		"INSERT INTO input VALUES (1)",
	})
	if want := []string{"a", "b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPurgingDoubtsOnlyFilesThatAJarCanHaveWritten(t *testing.T) {
	folder := workdir.Dir(t.TempDir())
	if err := folder.Put(workdir.File{Name: "data/flink/report.txt"}); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		jarRan time.Duration
		left   int
	}{{time.Hour, 1}, {-time.Hour, 0}} {
		if err := folder.Save(firstJarRecord, time.Now().Add(c.jarRan)); err != nil {
			t.Fatal(err)
		}
		err := Purge(t.Context(), folder, nil)
		if left, _ := List(folder); err != nil || len(left) != c.left {
			t.Errorf("with a jar at %s: %v is left, %v", c.jarRan, left, err)
		}
	}
}

func TestOverwrittenFindsTheFilesAtRisk(t *testing.T) {
	files := []File{{Name: "a", IsDir: true}, {Name: "a/mine"}, {Name: "ab/mine"}}
	tables := []string{
		"CREATE TABLE a (n INT) WITH ('path' = 'file:///data/a/')",
		"CREATE TABLE twin LIKE a",
		"CREATE TABLE whole (n INT) WITH ('path' = '/data')",
	}
	for insert, want := range map[string][]string{
		"INSERT INTO a VALUES (1)":                                          nil,
		"insert overwrite `a` VALUES (1)":                                   {"a/mine"},
		"INSERT OVERWRITE twin VALUES (1)":                                  {"a/mine"},
		"INSERT OVERWRITE whole VALUES (1)":                                 {"a/mine", "ab/mine"},
		"INSERT OVERWRITE a /*+ OPTIONS('path' = '/data/ab') */ VALUES (1)": {"ab/mine"},
	} {
		if got := Overwritten(append(tables, insert), files); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", insert, got, want)
		}
	}
}
