package runner

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/wait"
)

// lateRecordWait is how long a comparison that has failed waits for the next record,
// unless the pipeline is at rest, so that its diff does not call a slow one missing.
const lateRecordWait = time.Second

// feed is a topic or a query, with the comparison of what it has given so far.
type feed interface {
	// rest returns once the jobs behind the feed have finished with their input. It runs beside read.
	rest(ctx context.Context) (pipeline.Outcome, error)
	// read takes in what has arrived.
	read(ctx context.Context) (reading, error)
	// commit is called when an open transaction holds records back. It has that committed if force is
	// set, and fails if no job ever would.
	commit(ctx context.Context, force bool) error
	diff(ctx context.Context) (records.Diff, error)
}

// reading is the state of a feed after a read.
type reading struct {
	matched bool
	// cannotMatch says that nothing further could lead to a match.
	cannotMatch bool
	// arrived says that the read brought something, and ended that none ever will again.
	arrived, ended bool
	// behind says that the read left some records for the next one, and heldBack that a transaction did.
	behind, heldBack bool
}

// mismatch is a feed's difference from what was expected.
type mismatch struct {
	what string
	diff records.Diff
}

func (m *mismatch) Error() string { return m.what + ": " + m.diff.Summary() }

// timeouts is how long to wait for a match, and then to watch for more where the pipeline's state cannot tell.
type timeouts struct{ within, settle time.Duration }

// comparing is one comparison of a feed, which is read while the pipeline comes to rest.
type comparing struct {
	timeouts
	feed    feed
	resting *resting
	// outcome has the doubts of the last rest, and the notes of all.
	outcome pipeline.Outcome
	// unfinished is why the pipeline did not come to rest.
	unfinished error
	last       reading
	// awaitsMore says that a read since the last rest has not matched.
	awaitsMore, committed, timedOut                      bool
	began, restedAt, matchedAt, cannotMatchAt, arrivedAt time.Time
}

// resting is a wait for the pipeline in the background. The rest is set before done is closed.
type resting struct {
	done    chan struct{}
	outcome pipeline.Outcome
	err     error
}

var errUndecided = errors.New("it is still being read")

// compare succeeds if a feed matches once the pipeline is at rest.
func compare(ctx context.Context, what string, f feed, p timeouts) (pipeline.Outcome, error) {
	c := &comparing{timeouts: p, feed: f, began: time.Now()}
	var background sync.WaitGroup
	defer background.Wait()
	restingCtx, stop := context.WithCancel(ctx)
	defer stop()
	// The rest has a deadline, and so has all that follows it.
	err := wait.For(ctx, what, math.MaxInt64, func(ctx context.Context) error {
		if c.resting == nil {
			next := &resting{done: make(chan struct{})}
			c.resting, c.restedAt, c.awaitsMore = next, time.Time{}, false
			background.Go(func() {
				defer close(next.done)
				next.outcome, next.err = f.rest(restingCtx)
			})
		}
		if decided, err := c.step(ctx); err != nil {
			return wait.Stop(err)
		} else if !decided {
			return errUndecided
		}
		return nil
	})
	if err == nil {
		err = c.verdict(ctx, what)
	}
	return c.outcome, err
}

// step reads the feed once, and reports whether the comparison is over.
func (c *comparing) step(ctx context.Context) (decided bool, err error) {
	// Only a read that begins after the rest has seen all of the output.
	select {
	case <-c.resting.done:
		if c.restedAt.IsZero() {
			c.restedAt, c.unfinished = time.Now(), c.resting.err
			c.outcome.Doubts = c.resting.outcome.Doubts
			c.outcome.Notes = append(c.outcome.Notes, c.resting.outcome.Notes...)
		}
	default:
	}
	if c.last, err = c.feed.read(ctx); err != nil {
		return false, err
	}
	now := time.Now()
	if c.last.arrived {
		c.arrivedAt = now
	}
	c.matchedAt = since(c.matchedAt, c.last.matched, now)
	c.cannotMatchAt = since(c.cannotMatchAt, c.last.cannotMatch, now)
	noMoreExpected := now.Sub(c.arrivedAt) >= lateRecordWait || now.Sub(c.cannotMatchAt) >= 10*lateRecordWait
	switch {
	case c.last.ended:
		c.unfinished, c.outcome.Doubts = nil, nil
		return true, nil
	case c.unfinished != nil:
		return true, nil
	case c.last.cannotMatch && noMoreExpected:
		return true, nil
	case c.restedAt.IsZero():
		return false, nil
	case c.last.matched:
		return c.matchHolds(ctx, now)
	}
	return c.mismatchHolds(ctx, now)
}

// quietPeriod returns how long the output must stay as it is. One that the user has set always applies.
func (c *comparing) quietPeriod() time.Duration {
	if len(c.outcome.Doubts) == 0 && c.settle == DefaultSettle {
		return 0
	}
	return c.settle
}

func (c *comparing) matchHolds(ctx context.Context, now time.Time) (bool, error) {
	switch {
	case c.awaitsMore:
		// The output came after the rest, so the pipeline has been at work again.
		c.resting = nil
		return false, nil
	case now.Sub(c.matchedAt) < c.quietPeriod():
		return false, nil
	case c.last.heldBack && !c.committed:
		c.committed = true
		return false, c.feed.commit(ctx, true)
	}
	return true, nil
}

func (c *comparing) mismatchHolds(ctx context.Context, now time.Time) (bool, error) {
	if !c.last.behind && !c.awaitsMore {
		c.awaitsMore = true
		if c.last.heldBack {
			c.unfinished = c.feed.commit(ctx, false)
		}
	}
	certain := len(c.outcome.Doubts) == 0 && !c.last.behind && !c.last.heldBack
	if c.unfinished != nil || certain && now.Sub(c.restedAt) >= c.quietPeriod() {
		return true, nil
	}
	// A reader that is behind has as long again to catch up with what the pipeline wrote in time.
	c.timedOut = now.Sub(c.began) >= c.within && (!c.last.behind || now.Sub(c.restedAt) >= c.within)
	return c.timedOut, nil
}

// verdict returns nil for a pass.
func (c *comparing) verdict(ctx context.Context, what string) error {
	if c.last.matched && c.unfinished == nil {
		return nil
	} else if c.last.matched {
		return fmt.Errorf("%s: %w", what, c.unfinished)
	}
	diff, err := c.feed.diff(ctx)
	switch {
	case err != nil:
		return err
	case c.unfinished != nil:
		return problem.Failure("%w; %w", &mismatch{what, diff}, c.unfinished)
	case c.timedOut:
		what = fmt.Sprintf("%s, after %s", what, c.within)
	}
	return problem.Failure("%w", &mismatch{what, diff})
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
