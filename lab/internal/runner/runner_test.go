package runner

import (
	"slices"
	"strings"
	"testing"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

func TestWhichExceptionsAreFatal(t *testing.T) {
	mended := time.UnixMilli(1000)
	thrown := func(count int, at int64) []*flink.Failure { return slices.Repeat([]*flink.Failure{{Time: at}}, count) }
	for name, c := range map[string]struct {
		excused, faultInForce bool
		state                 string
		failures              []*flink.Failure
		fatal                 bool
	}{
		"none":                              {false, false, flink.Running, nil, false},
		"one without a fault":               {false, false, flink.Running, thrown(1, 0), true},
		"many before the fault was mended":  {true, false, flink.Running, thrown(9, 500), false},
		"many while another is in force":    {true, true, flink.Restarting, thrown(9, 2000), false},
		"a few after the fault was mended":  {true, false, flink.Restarting, thrown(2, 2000), false},
		"many after the fault was mended":   {true, false, flink.Restarting, thrown(9, 2000), true},
		"one that Flink does not come from": {true, true, flink.Failed, thrown(1, 500), true},
	} {
		j := job{excused: c.excused, mended: mended}
		if got := j.fatal(flink.Job{State: c.state}, c.failures, c.faultInForce) != nil; got != c.fatal {
			t.Errorf("%s: fatal is %t", name, got)
		}
	}
}

func TestNamedTopics(t *testing.T) {
	script := func(text string) spec.Script { return spec.Script{Statements: []spec.Statement{{Text: text}}} }
	scenario := &spec.Scenario{Steps: []spec.Step{
		{SQL: &spec.SQL{Script: script("CREATE TABLE t WITH ('TOPIC'='a;b')")}},
		{Query: &spec.Query{SQL: script("SELECT * FROM t /*+ OPTIONS('topic-pattern' = 'log-.*') */")}},
		{Error: &spec.Error{Submit: &spec.Submit{Args: []string{"kafka1:9092", "c"}}}},
		{Expect: &spec.Expect{Topic: "a"}},
	}}
	got := namedTopics(scenario, []string{"log-1", "catalog-1"})
	if want := []string{"a", "b", "c", "log-1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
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
