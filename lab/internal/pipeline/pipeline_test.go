package pipeline

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"flinklab/lab/internal/flink"
)

// chain returns a plan of SQL with one vertex for each operator, each after the last.
func chain(descriptions ...string) *flink.Plan {
	plan := &flink.Plan{SQL: true}
	for i, description := range descriptions {
		vertex := flink.Vertex{ID: string(rune('a' + i)), Operators: []flink.Operator{{Description: description}}}
		if i > 0 {
			vertex.Inputs = []string{plan.Vertices[i-1].ID}
		}
		plan.Vertices = append(plan.Vertices, vertex)
	}
	slices.Reverse(plan.Vertices) // Flink lists them in no order
	return plan
}

const (
	scan      = "TableSourceScan(table=[[c, d, t]], fields=[id])"
	timedScan = "TableSourceScan(table=[[c, d, t, watermark=[ts]]], fields=[id, ts])"
	clock     = "Calc(select=[id, PROCTIME() AS pt])"
)

func TestHowLongWindowsHoldARecord(t *testing.T) {
	for want, operators := range map[time.Duration][]string{
		0:                       {timedScan, clock, "WindowAggregate(window=[TUMBLE(time_col=[ts], size=[10 s])])"},
		10 * time.Second:        {timedScan, clock, "WindowAggregate(window=[TUMBLE(time_col=[pt], size=[10 s])])"},
		1500 * time.Millisecond: {timedScan, clock, "GroupWindowAggregate(window=[SessionGroupWindow('w$, pt, 1500)])"},
		time.Hour:               {timedScan, "GroupWindowAggregate(window=[TumblingGroupWindow('w$, $f2, 3600000)])"},
		time.Minute:             {scan, "WindowAggregate(window=[TUMBLE(time_col=[id], size=[1 min])])"},
		2 * time.Minute: {
			timedScan, clock, "Calc(select=[pt AS p2])",
			"WindowAggregate(window=[HOP(time_col=[p2], size=[2 min], slide=[1 min])])",
		},
		24 * time.Hour: {scan, clock, "WindowAggregate(window=[CUMULATE(time_col=[$f2], max_size=[1 d], step=[1 h])])"},
		7 * time.Second: {
			"Source: lines", "Window(TumblingProcessingTimeWindows(3000), ProcessingTimeTrigger, X)",
			"Window(ProcessingTimeSessionWindows(4000), ProcessingTimeTrigger, X)",
		},
	} {
		if got := slices.Max(slices.Collect(maps.Values(vertexDelays(chain(operators...), false)))); got != want {
			t.Errorf("got %s, want %s for %q", got, want, operators)
		}
	}
}

func TestWhichOperatorsAreADoubt(t *testing.T) {
	for want, operators := range map[string][]string{
		"": {
			timedScan, "ConstraintEnforcer[NotNullEnforcer(fields=[id])]", "IntervalJoin(x)", "snk[1]: Committer",
		},
		"processing time": {scan, clock, "IntervalJoin(windowBounds=[isRowTime=false])"},
		"LookupJoin":      {scan, "LookupJoin(table=[t], async=[ORDERED, 180000ms, 100])"},
		"AsyncCalc":       {scan, "AsyncCalc(select=[f(id)])"},
		"does not show":   {scan, "snk[1]: Writer"},
	} {
		got := doubtAbout(&Job{Plan: chain(operators...)})
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestReadersFromMetrics(t *testing.T) {
	readers := parseReaders(map[string]float64{
		"0.Source__t[1].KafkaSourceReader.topic.a_b.partition.2.currentOffset": 41,
		"0.Source__t[1].KafkaSourceReader.KafkaConsumer.fetch-total":           7,
		"0.Source__t[1].numRecordsIn":                                          42,
		"0.Calc[2].numRecordsIn":                                               5,
		// This subtask has restarted, and the jobmanager still has its old offset.
		"1.Source__t[1].KafkaSourceReader.topic.a_b.partition.3.currentOffset": 99,
		"1.Source__t[1].numRecordsIn":                                          0,
	})
	s := source{readers: readers}
	if r, next := s.readerOf(partition{"a_b", 2}); r != readers[0] || next != 42 || r.read != 42 || r.fetches != 7 {
		t.Errorf("got %+v at %d", r, next)
	}
	if r, next := s.readerOf(partition{"a_b", 3}); r != readers[1] || next != 0 {
		t.Errorf("an earlier attempt's offset counts: %+v at %d", r, next)
	}
	if topics, someMissing := s.topics([]string{"a.b", "c"}); !slices.Equal(topics, []string{"a.b"}) || someMissing {
		t.Errorf("got the topics %q, %t", topics, someMissing)
	}
}

func TestReplayedLeavesOutNewRecords(t *testing.T) {
	first, second := partition{"t", 0}, partition{"t", 1}
	r := reader{read: 8, offsets: map[partition]int64{first: 10, second: -1}}
	if got := r.replayed(map[partition]int64{first: 6, second: 4}); got != 3 {
		t.Errorf("got %d", got)
	}
}
