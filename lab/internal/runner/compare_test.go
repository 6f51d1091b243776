package runner

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"flinklab/lab/internal/records"
)

// timetable is a feed whose records arrive at set times, or with the first checkpoint.
type timetable struct {
	began       time.Time
	arrivals    map[time.Duration]string
	uncommitted string
	comparison  *records.Comparison
}

func (f *timetable) read(context.Context) (now reading, _ error) {
	for after, value := range f.arrivals {
		if time.Since(f.began) >= after {
			f.comparison.Add(records.Record{Value: []byte(value)})
			delete(f.arrivals, after)
			now.arrived = true
		}
	}
	now.matched, now.hopeless = f.comparison.Matched(), f.comparison.Hopeless()
	return now, nil
}

func (f *timetable) flush(context.Context, time.Duration) (bool, error) {
	if f.uncommitted != "" {
		f.arrivals[0] = f.uncommitted
	}
	return f.uncommitted != "", nil
}

func (f *timetable) diff(ctx context.Context) (records.Diff, error) { return f.comparison.Diff(ctx) }

func TestCompare(t *testing.T) {
	const ms = time.Millisecond
	type at = map[time.Duration]string
	for name, c := range map[string]struct {
		arrivals    at
		uncommitted string
		failure     string
		takes       time.Duration
	}{
		"a match settles":                  {at{0: "a", 100 * ms: "b"}, "", "", 600 * ms},
		"a match at the last moment":       {at{0: "a", 9900 * ms: "b"}, "", "", 10400 * ms},
		"an extra record just after":       {at{0: "a", 100 * ms: "b", 550 * ms: "b"}, "", "1 duplicated", 1550 * ms},
		"an extra record in a transaction": {at{0: "a", 100 * ms: "b"}, "c", "1 unexpected", 1600 * ms},
		"a wrong record, then a slow one":  {at{0: "x", 800 * ms: "b"}, "", "1 missing, 1 unexpected", 1800 * ms},
		"a record that never comes":        {at{0: "a"}, "", "after 10s: expected 2 records, got 1", 10000 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				comparison, err := records.Expect(t.Context(), records.Inline([]string{"a", "b"}, records.Layout{}), records.Rules{})
				if err != nil {
					t.Fatal(err)
				}
				f := &timetable{time.Now(), c.arrivals, c.uncommitted, comparison}
				err = compare(t.Context(), "topic t", f, patience{10 * time.Second, 500 * ms})
				if (err == nil) != (c.failure == "") || err != nil && !strings.Contains(err.Error(), c.failure) {
					t.Errorf("got %v, want %q", err, c.failure)
				}
				// The clock is synctest's, so this does not depend on the machine.
				if took := time.Since(f.began); took < c.takes || took > c.takes+c.takes/10 {
					t.Errorf("took %s, want %s", took, c.takes)
				}
			})
		})
	}
}
