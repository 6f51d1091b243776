package stack

import (
	"slices"
	"testing"
	"time"

	"flinklab/lab/internal/flink"
)

func TestAFailureCountsUntilItsJobIsReplacedOrIgnored(t *testing.T) {
	got := flink.IDs(currentJobs([]flink.Job{
		{ID: "replaced", Name: "a", State: flink.Failed, Started: 1, Modified: 2},
		{ID: "successor", Name: "a", State: flink.Running, Started: 3},
		{ID: "failed", Name: "b", State: flink.Failed, Started: 4, Modified: 6},
		{ID: "twin", Name: "b", State: flink.Running, Started: 5},
		{ID: "ignored", Name: "b", State: flink.Failed, Started: 7, Modified: 8},
		{ID: "cancelled", Name: "c", State: flink.Canceled, Started: 9},
	}, []string{"ignored"}))
	if want := []string{"successor", "failed", "twin"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARestartLoopIsSeenWhileTheJobRuns(t *testing.T) {
	now := time.Now()
	for _, c := range []struct {
		failures int
		ran      time.Duration
		want     string
	}{{0, time.Second, ""}, {1, time.Second, ""}, {2, time.Second, flink.Restarting}, {9, time.Minute, ""}} {
		job := flink.Job{State: flink.Running, Modified: now.Add(-c.ran).UnixMilli()}
		job.Tasks.Total, job.Tasks.Running = 1, 1
		if got := troubleOf(job, make([]*flink.Failure, c.failures), now); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
