package records

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"flinklab/lab/internal/problem"
)

func collect(source Source) (all []Record, err error) {
	for record, err := range source {
		if err != nil {
			return all, err
		}
		all = append(all, record.clone())
	}
	return all, nil
}

func values(t *testing.T, source Source) (texts []string) {
	t.Helper()
	all, err := collect(source)
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range all {
		texts = append(texts, string(record.Value))
	}
	return texts
}

func TestReadGivesTheSameRecordsHoweverTheFileWasSaved(t *testing.T) {
	for _, saved := range []string{
		"a \n中\n", "a \n中", "a \r\n中\r\n", "\n \t\r\na \n\n\n中\n\n",
		"\xef\xbb\xbfa \n中\n",                    // UTF-8 with a byte order mark
		"\xff\xfea\x00 \x00\r\x00\n\x00\x2d\x4e", // UTF-16
	} {
		if got := values(t, Read("f", strings.NewReader(saved), Layout{})); !slices.Equal(got, []string{"a ", "中"}) {
			t.Errorf("%q: got %q", saved, got)
		}
	}
}

func TestReadYieldsALineWhileItsPipeStaysOpen(t *testing.T) {
	reader, writer := io.Pipe()
	defer writer.Close()
	go func() { _, _ = writer.Write([]byte("a\n")) }()
	for record, err := range Read("f", reader, Layout{}) {
		if string(record.Value) != "a" || err != nil {
			t.Errorf("got %q, %v", record.Value, err)
		}
		break
	}
}

func TestReadTakesLongLinesAndRefusesEndlessOnes(t *testing.T) {
	long := strings.Repeat("x", maxSize)
	if got := values(t, Read("f", strings.NewReader(long+"\r\n"), Layout{})); len(got) != 1 || got[0] != long {
		t.Error("a line at the limit did not come through")
	}
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { _, _ = io.Copy(hex.NewEncoder(writer), rand.Reader) }()
	_, err := collect(Read("f", reader, Layout{}))
	if err == nil || !strings.Contains(err.Error(), "f:1: the line is longer than the limit of 16 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestEnvelopeIsRead(t *testing.T) {
	for _, c := range []struct{ line, want string }{
		{
			`{"value": {"id": 9007199254740993, "a": 1.50}, "key": 7}`,
			`{"key":"7","value":{"id":9007199254740993,"a":1.50},"headers":{},"offset":0}`,
		},
		{
			`{"key": "", "value": null, "partition": 2, "timestamp": 0}`,
			`{"key":"","value":null,"headers":{},"timestamp":0,"partition":2,"offset":0}`,
		},
		{
			`{"partition": "1", "offset": 2.0, "timestamp": "1970-01-01T01:00:00+0100"}`,
			`{"key":null,"value":null,"headers":{},"timestamp":0,"partition":1,"offset":2}`,
		},
		{
			`{"value": "a\nb", "headers": {"h": "1", "h": null}}`,
			`{"key":null,"value":"a\nb","headers":{"h":"1","h":null},"offset":0}`,
		},
		{
			`{"valueBase64": "/w==", "timestamp": "1970-01-01T08:00:01+08:00"}`,
			`{"key":null,"valueBase64":"/w==","headers":{},"timestamp":1000,"offset":0}`,
		},
		{
			`{"value": "{ }", "timestamp": "1970-01-01 00:00:01.5"}`,
			`{"key":null,"value":"{ }","headers":{},"timestamp":1500,"offset":0}`,
		},
		{
			`{"value": ["\u0041\/", "<\ud800>"]}`,
			`{"key":null,"value":["\u0041\/","<\ud800>"],"headers":{},"offset":0}`,
		},
	} {
		layout := Layout{Envelope: true}
		all, err := collect(Inline([]string{c.line}, layout))
		if err != nil {
			t.Fatalf("%s: %v", c.line, err)
		}
		if got := string(layout.AppendLine(nil, &all[0])); got != c.want+"\n" {
			t.Errorf("%s became %s", c.line, got)
		}
	}
}

func TestBadLinesAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		`a,b`:                                 "the envelope is not JSON",
		`[1]`:                                 "not a JSON object",
		`{}`:                                  "empty",
		`{"vaule": 1}`:                        `Did you mean "value"?`,
		`{"value": 1, "valueBase64": "AA=="}`: "its value twice",
		`{"keyBase64": [1]}`:                  "not a string in base64",
		`{"partition": -1}`:                   "partition: -1 is not a whole number",
		`{"timestamp": "01/02/2024"}`:         `"01/02/2024" is neither`,
		`{"headers": ["a"]}`:                  "not an object",
	} {
		_, err := collect(Read("f", strings.NewReader("\n"+line), Layout{Envelope: true}))
		if err == nil {
			t.Fatalf("%s was accepted", line)
		}
		p := problem.Of(err)
		namesLine := strings.HasPrefix(p.Error(), "f:2: ")
		if !namesLine || !strings.Contains(p.Error()+p.Next, want) || p.Kind != problem.BadInput {
			t.Errorf("%s: got %v. %s", line, p, p.Next)
		}
	}
}

func TestFilesThatAreNotOneRecordALineAreRefused(t *testing.T) {
	for _, c := range []struct{ name, saved, want string }{
		{"f.txt", "a\rb\r", "f.txt:1: the lines end with CR alone"},
		{"f.json", "\n[\n  {}\n]", "f.json:2: this JSON is spread over several lines"},
		{"f.JSONL", "{\r\n}", "f.JSONL:1: this JSON is spread over several lines"},
		{"f.csv", "1,a\n2,\"b\nc\"", "f.csv:2: a quoted column does not end on this line"},
		{"f.txt", "a\rb\n{\n\"c\r", ""},
		{"f.jsonl", "{}\n{\nbroken on purpose", ""},
		{"f.csv", `5" disk,"a""b"`, ""},
	} {
		_, err := collect(Read(c.name, strings.NewReader(c.saved), Layout{}))
		if got := fmt.Sprint(cmp.Or[any](err, "")); got != c.want {
			t.Errorf("%q: got %q", c.saved, got)
		}
	}
}

func TestKeySeparator(t *testing.T) {
	all, err := collect(Read("f", strings.NewReader("k:v:w\nnone"), Layout{KeySeparator: ":"}))
	if len(all) != 1 || string(all[0].Key) != "k" || string(all[0].Value) != "v:w" {
		t.Errorf("got %+v", all)
	}
	if err == nil || !strings.HasPrefix(err.Error(), "f:2:") {
		t.Errorf("got %v", err)
	}
}

func TestAnyRecordSurvivesItsEnvelope(t *testing.T) {
	likeJSON := rapid.SampledFrom([]string{`{"a":"<\u0041>"}`, `{"a": 1}`, " []", "[", "null", `"a"`})
	texts := rapid.Map(rapid.OneOf(rapid.String(), likeJSON), func(text string) []byte { return []byte(text) })
	data := rapid.OneOf(rapid.Just([]byte(nil)), rapid.SliceOf(rapid.Byte()), texts)
	header := rapid.Custom(func(t *rapid.T) Header {
		return Header{rapid.String().Draw(t, "name"), data.Draw(t, "value")}
	})
	rapid.Check(t, func(t *rapid.T) {
		want := Record{
			Key:       data.Draw(t, "key"),
			Value:     data.Draw(t, "value"),
			Headers:   append([]Header(nil), rapid.SliceOf(header).Draw(t, "headers")...),
			Timestamp: time.UnixMilli(rapid.Int64Range(0, 1<<50).Draw(t, "time")),
			Partition: rapid.IntRange(0, 99).Draw(t, "partition"),
			given:     allParts,
			line:      1,
		}
		layout := Layout{Envelope: true}
		line := layout.AppendLine(nil, &want)
		if looksLikeJSON(line[len(`{"key":`):]) {
			want.given |= keyAsJSON
		}
		got, err := collect(Read("f", bytes.NewReader(line), layout))
		if err != nil || !reflect.DeepEqual(got, []Record{want}) {
			t.Fatalf("%s was read as %+v, %v", line, got, err)
		}
	})
}

func FuzzEnvelope(f *testing.F) {
	f.Add([]byte(`{"key":"a\u00e9","value":{"b":[1,"]"]},"headers":{"h":null},` +
		`"timestamp":"2024-05-01T00:00:00Z","partition":1}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		var first, second Record
		if parseEnvelope(line, &first) != nil {
			return
		}
		written := appendEnvelope(nil, &first, first.given)
		err := parseEnvelope(written, &second)
		if err != nil || !bytes.Equal(first.Value, second.Value) || !bytes.Equal(first.Key, second.Key) {
			t.Fatalf("%s was written as %s: %v", line, written, err)
		}
	})
}
