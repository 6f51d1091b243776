package wait

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

var errNotYet = errors.New("not yet")

func TestForNoticesSuccessSoon(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pauses := map[time.Duration]time.Duration{
			0: 0, 110 * time.Millisecond: shortestPause, time.Minute: longestPause,
		}
		for ready, pause := range pauses {
			began := time.Now()
			err := For(t.Context(), "it", time.Hour, func(context.Context) error {
				if time.Since(began) < ready {
					return errNotYet
				}
				return nil
			})
			if late := time.Since(began) - ready; err != nil || late < 0 || late > pause {
				t.Errorf("ready after %s: got %v, %s late", ready, err, late)
			}
		}
	})
}

func TestATimeoutReportsTheLastCompleteAttempt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		attempts := 0
		err := For(t.Context(), "the broker", 5*time.Second, func(ctx context.Context) error {
			attempts++
			if attempts == 1 {
				return errNotYet
			}
			<-ctx.Done()
			return Stop(ctx.Err())
		})
		if !errors.Is(err, errNotYet) || err.Error() != "waited 5s for the broker: not yet" {
			t.Errorf("got %v", err)
		}
	})
}

func TestStopAndCancellationEndTheWaitWithTheirOwnError(t *testing.T) {
	final := errors.New("final")
	err := For(t.Context(), "it", time.Hour, func(context.Context) error { return Stop(final) })
	if !errors.Is(err, final) {
		t.Errorf("stopped: got %v", err)
	}
	ctx, cancel := context.WithCancelCause(t.Context())
	err = For(ctx, "it", time.Hour, func(context.Context) error { cancel(final); return errNotYet })
	if !errors.Is(err, final) {
		t.Errorf("cancelled: got %v", err)
	}
}

func TestWatchEndsWithTheFirstFailureOrWithItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for limit, want := range map[time.Duration]error{time.Minute: errNotYet, 2500 * time.Millisecond: nil} {
			ctx, cancel := context.WithTimeout(t.Context(), limit)
			outcomes := []error{nil, nil, errNotYet}
			err := Watch(ctx, time.Second, func(context.Context) (outcome error) {
				outcome, outcomes = outcomes[0], outcomes[1:]
				return outcome
			})
			cancel()
			if !errors.Is(err, want) {
				t.Errorf("within %s: got %v", limit, err)
			}
		}
	})
}
