package records

import (
	"bytes"
	"compress/gzip"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"flinklab/lab/internal/problem"
)

func zipped(text string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return out.String()
}

func TestFragmentsAreNeverYielded(t *testing.T) {
	for _, c := range []struct{ name, saved, want string }{
		{"f.json", `[{"a":1},{"a":2}]` + "\n\n", "one JSON array"},
		{"f.json", `[1,2]`, "one JSON array"},
		{"stdin", `[ {"a":1} ]`, "one JSON array"},
		{"f.json.gz", zipped(`[1]`), "one JSON array"},
		{"f.json", "[{\"a\":1},\n {\"a\":2}]", "several lines"},
		{"f.txt", "{ \"a\": 1,\r\n\r\n  \"b\": 2 }\r\n", "several lines"},
		{"f.jsonl", "{\"a\":{\"b\":\"}\"}\n}", "several lines"},
		{"stdin", "{\n\"a\": 1,\n\"b\": 2,\nbroken", "several lines"},
		{"f.csv", "1;\"a\nb\";2", "a quoted column"},
		{"f.csv.gz", zipped("1,\"a\nb\""), "a quoted column"},
		{"f.csv", "PK\x03\x04\x14\x00\n", "a spreadsheet"},
		{"f", "\x28\xb5\x2f\xfd\x04\n", "zstd"},
		{"f", "PAR1\x15\x04\n", "Parquet"},
		{"f", "%PDF-1.7\n", "PDF"},
		{"f.txt", "a\x00\n\x00", "zero bytes"},
		{"f.gz", zipped(strings.Repeat("a long line ", 50))[:25], "cut off"},
	} {
		slow := iotest.OneByteReader(strings.NewReader(c.saved))
		for _, reader := range []io.Reader{strings.NewReader(c.saved), slow} {
			all, err := collect(Read(c.name, reader, Layout{}))
			if err == nil {
				t.Fatalf("%q was accepted", c.saved)
			}
			if p := problem.Of(err); len(all) > 0 || !strings.Contains(p.Error()+p.Next, c.want) || p.Next == "" {
				t.Errorf("%q: got %d records and %v. %s", c.saved, len(all), p, p.Next)
			}
		}
	}
}

func TestBadRecordsAndArraysCanStillBeSent(t *testing.T) {
	for _, c := range []struct{ name, saved string }{
		{"f.json", "not json"},
		{"f.json", `{"a":`},
		{"f.json", "{\"a\":\n{\"a\":2}\n{\"a\":3}"},
		{"f.jsonl", "{\"a\":1,\n{\"a\":2}\n{\"a\":\"cut\n{broken\n{\"a\":\"{\"}"},
		{"f.json", "[1,2]\n[3,4]"},
		{"f.jsonl", `[{"a":1},{"a":2}]`},
		{"stdin", "[1,2]"},
		{"stdin", "{"},
		{"f.csv", "1,tea\x00\n2,milk"},
		{"f.log", "[INFO] started\n[1] done"},
		{"f.csv", "PAR1,\"a;\"\n\xd6\xd0,2"},
	} {
		for _, saved := range []string{c.saved, zipped(c.saved), zipped("\ufeff" + c.saved + "\n")} {
			got := values(t, Read(c.name, iotest.OneByteReader(strings.NewReader(saved)), Layout{}))
			if want := strings.Split(c.saved, "\n"); !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestACheckedFileYieldsNothingBeforeItsMistake(t *testing.T) {
	saved := strings.Repeat(`{"a":1}`+"\n", 20_000) + "{\"a\":{\"b\":1}\n}\n"
	open := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(saved)), nil }
	all, err := collect(Checked(File("f.json", open, Layout{})))
	if len(all) > 0 || err == nil || !strings.HasPrefix(err.Error(), "f.json:20001: this JSON is spread") {
		t.Errorf("got %d records and %v", len(all), err)
	}
}

func TestSkipHeader(t *testing.T) {
	for _, saved := range []string{"id,n\n1,2\n", "\ufeff\r\nid,n\r\n1,2", "sep=,\nid,n\n1,2", zipped("id,n\n1,2")} {
		got := values(t, Read("f.csv", strings.NewReader(saved), Layout{SkipHeader: true}))
		if !slices.Equal(got, []string{"1,2"}) {
			t.Errorf("%q: got %q", saved, got)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	saved := strings.Repeat(`{"id": 123456, "user": "abcdefgh", "amount": 12.50}`+"\n", 1_000_000)
	for b.Loop() {
		for _, err := range Read("f.jsonl", strings.NewReader(saved), Layout{}) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}
