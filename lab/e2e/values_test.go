//go:build e2e

package e2e

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"strings"
	"testing"
)

//go:embed testdata/values/types.yaml
var everyType string

func TestQuickValues(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Lab("up", "plaintext", "--name", "values")
	checkTypes(t, s)
	checkWrongValues(t, s)
	checkRecordFiles(t, s)
	got := s.Lab("sql", "--json", "-e", `SELECT OBJECT_OF('a.B', 'm', MAP[1, 2]) AS o; SELECT PARSE_JSON('[1]') AS v`)
	if want := `{"op":"+I","row":{"o":{"m":{"1":2}}}}` + "\n" + `{"op":"+I","row":{"v":[1]}}` + "\n"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFullValuesOnTheOldestFlink(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Lab("up", "plaintext", "--flink", "1.17.1", "--name", "values")
	checkTypes(t, s)
	checkWrongValues(t, s)
}

func checkTypes(t *testing.T, s *sandbox) {
	s.Lab("run", s.Write("types.yaml", everyType), "--name", "values")
	got := s.Lab("sql", "-e", `SET 'table.local-time-zone' = 'GMT+08:00';
		SELECT TO_TIMESTAMP_LTZ(0, 3), MAP[1, 'a'], TIME '10:00:00.5', ARRAY[100.00]`)
	if want := "1970-01-01T00:00:00Z\t{\"1\":\"a\"}\t10:00:00.5\t[100.00]\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func runSteps(s *sandbox, steps string) outcome {
	return s.Try("lab", "run", s.Write("steps.yaml", "version: 1\nsteps:\n"+steps), "--name", "values")
}

// checkWrongValues gives each step something that only looks like the right result.
func checkWrongValues(t *testing.T, s *sandbox) {
	for steps, messages := range map[string][]string{
		`
- query:
    sql: |
      SET 'table.local-time-zone' = 'Asia/Tokyo';
      SELECT '2.50', MAP[1, 'a, 2=b'], TIME '10:00:00.5', TO_TIMESTAMP_LTZ(0, 3), 1, 2, 3, 4
    rows: [['2.5', {1: a, 2: b}, '10:00:00', '1970-01-01T09:00:00Z', 1, 2, 3, 4]]`: {
			`[0]: expected "2.5"`, `[1].1: expected "a"`, `[2]: expected "10:00:00"`, `[3]: expected "1970-01-01T09`,
		},
		`
- produce: {topic: prices, envelope: true, records: [{key: "2.50", value: {n: 1}}, {key: "2.5", value: {n: 2}}]}
- expect: {topic: prices, envelope: true, upsert: true, within: 2s, records: [{key: "2.5", value: {n: 2}}]}`: {
			"1 unexpected",
		},
		`
- produce: {topic: stock, records: ["7;milk"]}
- expect: {topic: stock, format: csv, ignore: [1], records: ["8;tea"]}`: {`its delimiter seems to be ";"`},
	} {
		got := runSteps(s, steps)
		for _, message := range messages {
			if got.Code == 0 || !strings.Contains(got.Stdout+got.Stderr, message) {
				t.Errorf("%s\nwant %q, got %+v", steps, message, got)
			}
		}
	}
}

func checkRecordFiles(t *testing.T, s *sandbox) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte("id;item\r\n1;tea\r\n2;milk\r\n"))
	s.Check(writer.Close())
	s.Lab("produce", "items", s.Write("items.csv.gz", packed.String()), "--skip-header")
	if got := s.Lab("consume", "items"); got != "1;tea\n2;milk\n" {
		t.Errorf("got %q", got)
	}
	s.Write("wanted.csv", "id;item\n8;\"tea\"\n9;milk\n")
	if got := runSteps(s, `
- produce: {topic: copies, file: items.csv.gz, skipHeader: true}
- expect: {topic: copies, file: wanted.csv, skipHeader: true, delimiter: ";", ignore: [1]}`); got.Code != 0 {
		t.Errorf("got %+v", got)
	}
	late := s.Write("late.json", strings.Repeat("{\"id\": 1}\n", 20_000)+"{\"id\":\n  2}\n")
	got := s.Try("lab", "produce", "items", late)
	if got.Code != 2 || !strings.Contains(got.Stderr, "late.json:20001") {
		t.Errorf("got %+v", got)
	}
	if got := strings.Count(s.Lab("consume", "items"), "\n"); got != 2 {
		t.Errorf("the topic has %d records after a file was refused", got)
	}
}
