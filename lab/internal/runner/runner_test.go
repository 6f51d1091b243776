package runner

import (
	"slices"
	"strings"
	"testing"

	"flinklab/lab/internal/workdir"
)

func TestNamedTopics(t *testing.T) {
	script := func(text string) Script { return Script{Statements: []Statement{{Text: text}}} }
	scenario := &Scenario{Steps: []Step{
		{SQL: &SQL{Script: script("CREATE TABLE t WITH ('TOPIC'='a;b')")}},
		{Query: &Query{SQL: script("SELECT * FROM t /*+ OPTIONS('topic-pattern' = 'log-.*') */")}},
		{Error: &Error{Submit: &Submit{Args: []string{"kafka1:9092", "c"}}}},
		{Expect: &Expect{Topic: "a"}},
	}}
	got := namedTopics(scenario, []string{"log-1", "catalog-1"})
	if want := []string{"a", "b", "c", "log-1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTopicsInReadsOnlyOptions(t *testing.T) {
	const statement = "CREATE TABLE t (a INT) -- 'topic' = 'old'\nWITH (${kafka}, 'topic' /* new */ = 'a')"
	if got := TopicsIn(statement, nil); !slices.Equal(got, []string{"a"}) {
		t.Errorf("got %q", got)
	}
}

func TestPrintedFindsTextsAcrossWritesAndPastItsLimit(t *testing.T) {
	out := newPrinted([]string{"needle", "absent"})
	for _, piece := range []string{"first\n", strings.Repeat("x", maxOutput), "nee", "dle"} {
		_, _ = out.Write([]byte(piece))
	}
	if !slices.Equal(out.missing(), []string{"absent"}) || out.start() != "first\n...\n" {
		t.Errorf("misses %q, and starts %.20q", out.missing(), out.start())
	}
}

func TestTemporaryNamesAreValidAndDiffer(t *testing.T) {
	for _, id := range []string{"basic", "订单", strings.Repeat("a-", 40)} {
		name := TemporaryName(id)
		if _, err := workdir.Named(t.TempDir(), name); err != nil || name == TemporaryName(id) {
			t.Errorf("%s gives %s: %v", id, name, err)
		}
	}
}

func TestMatrixMarksImpossiblePairs(t *testing.T) {
	cases, err := Matrix{Flink: []string{"1.17", "2.2", "1.17.1"}, Kafka: []string{"1.1.1"}}.Load([]string{"basic"})
	if err != nil || len(cases) != 2 {
		t.Fatalf("got %d cases, %v", len(cases), err)
	}
	if cases[0].Scenario == nil || cases[1].Scenario != nil || cases[1].Result.Status != Impossible {
		t.Fatalf("got %+v", cases)
	}
	if reason := cases[1].Result.Failure.Message; !strings.HasPrefix(reason, "the Kafka client of Flink 2.2") {
		t.Errorf("the reason is %q", reason)
	}
}
