package runner

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/records"
)

// timetable is a feed whose records arrive at set times, or with a commit.
type timetable struct {
	arrivals    map[time.Duration]string
	uncommitted string
	// restsAt is when the pipeline is at rest, with this doubt or this error.
	restsAt    time.Duration
	doubt      string
	unfinished error

	began      time.Time
	comparison *records.Comparison
}

func (f *timetable) rest(ctx context.Context) (outcome pipeline.Outcome, _ error) {
	select {
	case <-time.After(time.Until(f.began.Add(f.restsAt))):
	case <-ctx.Done():
	}
	if f.doubt != "" {
		outcome.Doubt("%s", f.doubt)
	}
	return outcome, f.unfinished
}

func (f *timetable) read(context.Context) (now reading, _ error) {
	for after, value := range f.arrivals {
		if time.Since(f.began) >= after {
			f.comparison.Add(records.Record{Value: []byte(value)})
			delete(f.arrivals, after)
			now.arrived = true
		}
	}
	now.matched, now.cannotMatch, now.heldBack = f.comparison.Matched(), f.comparison.CannotMatch(), f.uncommitted != ""
	return now, nil
}

func (f *timetable) commit(_ context.Context, force bool) error {
	if force {
		f.arrivals[0], f.uncommitted = f.uncommitted, ""
	}
	return nil
}

func (f *timetable) diff(ctx context.Context) (records.Diff, error) { return f.comparison.Diff(ctx) }

func TestCompare(t *testing.T) {
	const ms, s = time.Millisecond, time.Second
	behind := errors.New("it is behind")
	type at = map[time.Duration]string
	for name, c := range map[string]struct {
		timetable
		settle  time.Duration
		failure string
		takes   time.Duration
	}{
		"a match at rest passes at once": {
			timetable: timetable{arrivals: at{0: "a", 100 * ms: "b"}, restsAt: 200 * ms}, takes: 200 * ms},
		"a match waits for the rest": {
			timetable: timetable{arrivals: at{0: "a", ms: "b", 4 * s: "b"}, restsAt: 4 * s},
			failure:   "1 duplicated", takes: 4 * s},
		"a missing record at rest fails at once": {
			timetable: timetable{arrivals: at{0: "a"}, restsAt: s}, failure: "t: expected 2 records, got 1", takes: s},
		"a match does not pass without the rest": {
			timetable: timetable{arrivals: at{0: "a", ms: "b"}, restsAt: 10 * s, unfinished: behind},
			failure:   "it is behind", takes: 10 * s},
		"a wrong record does not wait for the rest": {
			timetable: timetable{arrivals: at{0: "x", 800 * ms: "b"}, restsAt: 9 * s},
			failure:   "1 missing, 1 unexpected", takes: 1800 * ms},
		"a doubt needs quiet": {
			timetable: timetable{arrivals: at{0: "a", ms: "b", 450 * ms: "b"}, doubt: "timers"},
			failure:   "1 duplicated", takes: 1450 * ms},
		"a doubt waits for a late record": {
			timetable: timetable{arrivals: at{0: "a", 5 * s: "b"}, doubt: "timers"}, takes: 5500 * ms},
		"a doubt waits no longer than within": {
			timetable: timetable{arrivals: at{0: "a"}, doubt: "timers"},
			failure:   "after 10s: expected 2 records, got 1", takes: 10 * s},
		"the user's own settle always holds": {
			timetable: timetable{arrivals: at{0: "a", ms: "b"}}, settle: 3 * s, takes: 3 * s},
		"an extra record in a transaction": {
			timetable: timetable{arrivals: at{0: "a", ms: "b"}, uncommitted: "c", restsAt: s},
			failure:   "1 unexpected", takes: s},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				expected := records.Inline([]string{"a", "b"}, records.Layout{})
				comparison, err := records.Expect(t.Context(), expected, records.Rules{})
				if err != nil {
					t.Fatal(err)
				}
				c.began, c.comparison = time.Now(), comparison
				limits := timeouts{10 * s, cmp.Or(c.settle, DefaultSettle)}
				_, err = compare(t.Context(), "topic t", &c.timetable, limits)
				if (err == nil) != (c.failure == "") || err != nil && !strings.Contains(err.Error(), c.failure) {
					t.Errorf("got %v, want %q", err, c.failure)
				}
				// The clock is synctest's, so this does not depend on the machine.
				if took := time.Since(c.began); took < c.takes || took > c.takes+c.takes/10+50*ms {
					t.Errorf("took %s, want %s", took, c.takes)
				}
			})
		})
	}
}
