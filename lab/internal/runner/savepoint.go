package runner

import (
	"context"
	"maps"
	"slices"

	"flinklab/lab/internal/problem"
)

// savepointDir is a folder that every Flink container sees.
const savepointDir = "file:///data/savepoints"

func (r *Attached) savepoint(ctx context.Context, step *Savepoint) error {
	live, err := r.caughtUpJobs(ctx, r.longestWithin)
	if err != nil {
		return err
	}
	last := live[0]
	take := r.cluster.Savepoint
	if step.Stop {
		take = r.cluster.Stop
	}
	var location string
	err = r.whenWorking(ctx, last.ID, "a savepoint", DefaultWithin, func(ctx context.Context) (err error) {
		location, err = take(ctx, last.ID, savepointDir)
		return err
	})
	if err == nil && location == "" {
		return r.noJob(ctx)
	}
	r.savepoints[step.Name], r.step.Output = location, location
	return err
}

func (r *Attached) savepointLocation(name string) (string, error) {
	location := r.savepoints[name]
	if location == "" && name != "" {
		return "", problem.Unknown("savepoint", name, slices.Sorted(maps.Keys(r.savepoints)))
	}
	return location, nil
}
