package export

import (
	"maps"
	"slices"
	"testing"
	"time"

	"flinklab/lab/internal/journal"
	"flinklab/lab/internal/records"
)

func TestSessionsBecomeOne(t *testing.T) {
	const (
		in      = "CREATE TABLE `in` (a INT) WITH ('topic' = 'in')"
		outA    = "CREATE TEMPORARY TABLE db.out WITH ('topic' = 'a') LIKE `in`"
		upserts = "CREATE TABLE base (a INT) WITH ('connector' = 'upsert-kafka', 'topic' = 'b')"
		outB    = "CREATE TABLE out WITH ('format' = 'csv') LIKE base"
		insert  = "INSERT INTO out SELECT * FROM `in`"
	)
	s := newScript()
	for i, session := range [][]string{{"SET 'a' = 'b'", in, outA, insert}, {in, "SELECT 1", upserts, outB, insert}} {
		for _, statement := range session {
			entry := journal.Entry{Session: string(rune('a' + i)), Statement: statement}
			s.add(entry, s.rewrite(entry))
		}
	}
	want := []string{
		"SET 'a' = 'b'", in, outA, insert,
		"RESET", upserts, "DROP TEMPORARY TABLE IF EXISTS db.out", outB, insert,
	}
	if !slices.Equal(s.statements, want) {
		t.Errorf("got  %q\nwant %q", s.statements, want)
	}
	if !maps.Equal(s.sinks, map[string]bool{"a": false, "b": true}) {
		t.Errorf("the sinks are %v", s.sinks)
	}
}

func TestTypedStatementsTakeTheirPlaceInTime(t *testing.T) {
	entries := append(journal.ParseHistory("2000:SELECT 'a\\\\n'\\nFROM t; QUIT;\nhalf a line\n9000:SELECT 'open\n"),
		journal.Entry{Session: "x", Time: time.UnixMilli(3000), Statement: "x2"},
		journal.Entry{Session: "x", Time: time.UnixMilli(1000), Statement: "x1"},
		journal.Entry{Session: initFile, Statement: "first"})
	var got []string
	for _, entry := range bySession(entries) {
		got = append(got, entry.Statement)
	}
	if want := []string{"first", "x1", "x2", "SELECT 'a\\n'\nFROM t", "QUIT"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestChangedOptions(t *testing.T) {
	const edited = "# note\r\na: 1\r\nb: x y\r\nd: '1.20' # why\r\ne: [f, g]\r\n"
	changes, flat := changedOptions("conf/config.yaml", "a: 1\nb: \"x y\"\nc: 3\n", edited)
	got := map[string]string{}
	for key, value := range changes {
		got[key] = "deleted"
		if value != nil {
			got[key] = *value
		}
	}
	if want := map[string]string{"c": "deleted", "d": "1.20", "e": "[f, g]"}; !flat || !maps.Equal(got, want) {
		t.Errorf("got %v, flat: %t", got, flat)
	}
	if _, flat := changedOptions("conf/config.yaml", "", "a:\n  b: 1\n"); flat {
		t.Error("nested YAML counts as flat")
	}
}

func TestOutputKeepsOnlyItsKeyAndValue(t *testing.T) {
	record := records.Record{Key: []byte{0xff}, Value: []byte(`{"a":"<b>"}`), Timestamp: time.UnixMilli(5), Offset: 7}
	if got, want := string(envelope(record, true)), `{"keyBase64":"/w==","value":{"a":"<b>"}}`+"\n"; got != want {
		t.Errorf("got %s", got)
	}
}
