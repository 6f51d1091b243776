package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/wait"
)

const (
	// stragglers is how long a comparison that has failed waits for the next
	// record, so that its diff does not call a slow one missing.
	stragglers = time.Second
	// readLimit is what a last read may take once the time is up.
	readLimit = 5 * time.Second
)

// feed is a topic or a query, with the comparison of what it has given so far.
type feed interface {
	// read takes in what has arrived.
	read(ctx context.Context) (reading, error)
	// flush brings out what waits for a checkpoint, and reports whether there may have been any.
	flush(ctx context.Context, within time.Duration) (bool, error)
	diff(ctx context.Context) (records.Diff, error)
}

// reading is the state of a feed after a read.
type reading struct {
	matched bool
	// hopeless says that nothing further could lead to a match.
	hopeless bool
	// arrived says that the read brought something, and ended that none ever will again.
	arrived, ended bool
}

// mismatch is a feed's difference from what was expected.
type mismatch struct {
	what string
	diff records.Diff
}

func (m *mismatch) Error() string { return m.what + ": " + m.diff.Summary() }

// patience is how long to wait for a match, and then to watch for more.
type patience struct{ within, settle time.Duration }

// compare reads a feed until it has matched for the whole of settle, and
// through a checkpoint if something waits for one.
func compare(ctx context.Context, what string, f feed, p patience) error {
	last, err := follow(ctx, what, f, p)
	if err == nil && last.matched && !last.ended {
		var flushed bool
		if flushed, err = f.flush(ctx, p.within); flushed && err == nil {
			last, err = follow(ctx, what, f, p)
		}
	}
	if err != nil || last.matched {
		return err
	}
	diff, err := f.diff(ctx)
	if err != nil {
		return err
	}
	if !last.hopeless && !last.ended {
		what = fmt.Sprintf("%s, after %s", what, p.within)
	}
	return problem.Failure("%w", &mismatch{what, diff})
}

var errUndecided = errors.New("it is still being read")

// follow returns the reading that decides the comparison.
func follow(ctx context.Context, what string, f feed, p patience) (last reading, err error) {
	v := verdict{patience: p, began: time.Now()}
	err = wait.For(ctx, what, p.within+p.settle+readLimit, func(ctx context.Context) error {
		now, err := f.read(ctx)
		if err != nil {
			return wait.Stop(err)
		}
		if last = now; !v.decided(now, time.Now()) {
			return errUndecided
		}
		return nil
	})
	if _, timeout := errors.AsType[*wait.Timeout](err); timeout && errors.Is(err, errUndecided) {
		return reading{hopeless: last.hopeless}, nil
	}
	return last, err
}

// verdict knows when a series of readings has gone on for long enough.
type verdict struct {
	patience
	began, matchedAt, hopelessAt, arrivedAt time.Time
}

func (v *verdict) decided(r reading, now time.Time) bool {
	if r.arrived {
		v.arrivedAt = now
	}
	v.matchedAt, v.hopelessAt = since(v.matchedAt, r.matched, now), since(v.hopelessAt, r.hopeless, now)
	switch {
	case r.ended:
		return true
	case r.matched:
		return now.Sub(v.matchedAt) >= v.settle
	case r.hopeless && (now.Sub(v.arrivedAt) >= stragglers || now.Sub(v.hopelessAt) >= 10*stragglers):
		return true
	}
	return now.Sub(v.began) >= v.within
}

// since returns when a condition began to hold, or the zero time if it does not.
func since(began time.Time, holds bool, now time.Time) time.Time {
	switch {
	case !holds:
		return time.Time{}
	case began.IsZero():
		return now
	}
	return began
}
