package flink

import (
	"context"
	"encoding/json"
	"errors"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"flinklab/lab/internal/problem"
)

func TestStreamingInsertWaitsForEveryTask(t *testing.T) {
	f := &fake{
		pages:   []string{notReady, inserted},
		states:  []string{`"state":"INITIALIZING"`, deploying, deploying, working},
		options: "  'connector' = 'kafka'",
	}
	result, err := f.open(t).Execute(t.Context(), "INSERT", Output{})
	if err != nil || result != (Result{JobID: "j", Streaming: true}) {
		t.Fatalf("got %+v, %v", result, err)
	}
	if len(f.states) != 1 || f.cancelled {
		t.Errorf("returned with the states %q to come; cancelled: %t", f.states, f.cancelled)
	}
}

func TestBoundedInsertWaitsForTheEnd(t *testing.T) {
	f := &fake{
		pages:      []string{inserted},
		states:     []string{working, working, working, `"state":"FAILED"`},
		options:    "  'connector' = 'kafka',\n  'scan.bounded.mode' = 'latest-offset'",
		exceptions: 1,
	}
	_, err := f.open(t).Execute(t.Context(), "INSERT", Output{})
	if err == nil || err.Error() != "job copy failed on taskmanager2: Inner: boom" {
		t.Fatalf("got %v", err)
	}
	if !strings.HasPrefix(problem.Of(err).Log, "a.Outer: x") {
		t.Errorf("the trace is %q", problem.Of(err).Log)
	}
}

func TestRestartLoopFailsAndCancelsTheJob(t *testing.T) {
	for statement, first := range map[string]string{"INSERT": inserted, "SELECT": queryPage("")} {
		f := &fake{pages: []string{first}, states: []string{`"state":"RESTARTING"`}, exceptions: 2}
		_, err := f.open(t).Execute(t.Context(), statement, Output{})
		if failure, ok := errors.AsType[*Failure](err); !ok || failure.Host != "taskmanager2" || !f.cancelled {
			t.Errorf("%s: got %v; cancelled: %t", statement, err, f.cancelled)
		}
	}
}

func TestQueryReadsPastEmptyPages(t *testing.T) {
	f := &fake{states: []string{`"state":"FINISHED"`}, pages: []string{
		notReady, queryPage(""), queryPage(`{"kind":"INSERT","fields":[1E+2]}`), queryPage(""),
		queryPage(`{"kind":"UPDATE_AFTER","fields":[null]}`), endOfRows,
	}}
	var got []string
	_, err := f.open(t).Execute(t.Context(), "SELECT", Output{
		Columns: func(names []string) { got = append(got, names...) },
		Row:     func(row Row) bool { got = append(got, row.Kind+string(row.Fields[0])); return true },
	})
	if want := []string{"price", "+I100.00", "+Unull"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if want := []int{0, 0, 1, 2, 3, 4}; !slices.Equal(f.tokens, want) {
		t.Errorf("asked for the pages %v, want %v", f.tokens, want)
	}
}

func TestLeavingAQueryCancelsItsJob(t *testing.T) {
	f := &fake{states: []string{working}, pages: []string{queryPage(`{"fields":[1]}`)}}
	_, err := f.open(t).Execute(t.Context(), "SELECT", Output{Row: func(Row) bool { return false }})
	if err != nil || !f.cancelled {
		t.Errorf("got %v; cancelled: %t", err, f.cancelled)
	}
}

func TestALimitEndsAnyQueryButNoInsert(t *testing.T) {
	out := Output{Limit: time.Millisecond}
	f := &fake{states: []string{working}, pages: []string{queryPage("")}}
	if _, err := f.open(t).Execute(t.Context(), "(SELECT 1)", out); !errors.Is(err, ErrTimeout) || !f.cancelled {
		t.Errorf("a query gives %v; cancelled: %t", err, f.cancelled)
	}
	f = &fake{states: []string{deploying, deploying, working}, pages: []string{inserted}}
	if result, err := f.open(t).Execute(t.Context(), "INSERT", out); err != nil || !result.Streaming {
		t.Errorf("an INSERT gives %+v, %v", result, err)
	}
}

func TestCells(t *testing.T) {
	var row Row
	err := json.Unmarshal([]byte(`{"fields": ["a\"b", null, "null", 1.50, {"k":[1]}]}`), &row)
	if want := []string{`a"b`, "NULL", "null", "1.50", `{"k":[1]}`}; err != nil || !slices.Equal(row.Cells(), want) {
		t.Errorf("got %q, %v", row.Cells(), err)
	}
}

func TestInterruptDuringPlanningCancelsTheJobThatFollows(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	f := &fake{states: []string{working}, pages: []string{notReady, notReady, notReady, inserted}, onFetch: interrupt}
	_, err := f.open(t).Execute(ctx, "INSERT", Output{})
	if !errors.Is(err, context.Canceled) || !f.cancelled {
		t.Errorf("got %v; cancelled: %t", err, f.cancelled)
	}
}

func TestFailedStatementGivesItsRootCause(t *testing.T) {
	const trace = "a.Outer: x\nCaused by: a.Inner: no table\n\tat x"
	message := "<Exception on server side:\n" + trace + "\n\nEnd of exception on server side>"
	f := &fake{pages: []string{`{"errors":["Internal server error.",` + strconv.Quote(message) + `]}`}}
	_, err := f.open(t).Execute(t.Context(), "SELECT", Output{})
	p := problem.Of(err)
	if p.Error() != "Inner: no table" || p.Kind != problem.Failed || p.Log != trace {
		t.Errorf("got %q of kind %d with %q", p, p.Kind, p.Log)
	}
}

func TestSilentServerIsTheEnvironmentsFault(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	if _, err := NewCluster(server.URL).Taskmanagers(t.Context()); problem.Of(err).Kind != problem.Environment {
		t.Errorf("got %v", err)
	}
}

func TestHintMakesASourceBounded(t *testing.T) {
	const hints = "[[[OPTIONS options:{connector=kafka, scan.bounded.mode=latest-offset}]]]"
	options := hintedOptions("]], fields=[a], hints=" + hints + ")")
	if !options.Bounded() || (Table{"connector": "datagen"}).Bounded() {
		t.Errorf("misjudged %v, or an endless datagen", options)
	}
}
