package runner

import (
	"context"
	"maps"
	"slices"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
)

// Savepoint takes a savepoint of the job that started last.
type Savepoint struct {
	Name string `yaml:"name" spec:"short,required"`
	Stop bool   `yaml:"stop,omitempty"`
}

// Help describes each key.
func (Savepoint) Help() map[string]string {
	return map[string]string{
		"name": "What a later step's from calls it.",
		"stop": "Stop the job with the savepoint.",
	}
}

// savepointDir is a folder that every Flink container sees.
const savepointDir = "file:///data/savepoints"

func (s *Savepoint) check(c *stepChecker) {
	rule := spec.NameRule{What: "a savepoint's name", Marks: "._-", Most: 64}
	c.Report(&s.Name, rule.Check(s.Name))
	c.savepoints = append(c.savepoints, s.Name)
}

func (s *Savepoint) subject() string { return s.Name }

func (s *Savepoint) traits() traits { return traits{watched: true, endsJobs: s.Stop} }

func (*Savepoint) inputs() inputs { return inputs{} }

func (s *Savepoint) run(ctx context.Context, r *Attached) error {
	live, err := r.waits.caughtUpJobs(ctx, r.waits.longestWithin)
	if err != nil {
		return err
	}
	last := live[0]
	take := r.cluster.Snapshots().Savepoint
	if s.Stop {
		take = r.cluster.Snapshots().Stop
	}
	var location string
	err = r.jobs.whenWorking(ctx, last.ID, "a savepoint", DefaultWithin, func(ctx context.Context) (err error) {
		location, err = take(ctx, last.ID, savepointDir)
		return err
	})
	if err == nil && location == "" {
		return r.jobs.noJob(ctx)
	}
	r.savepoints[s.Name], r.step.Output = location, location
	return err
}

// savepoints holds the location of each savepoint that a step has taken, by name.
type savepoints map[string]string

func (s savepoints) location(name string) (string, error) {
	location := s[name]
	if location == "" && name != "" {
		return "", problem.Unknown("savepoint", name, slices.Sorted(maps.Keys(s)))
	}
	return location, nil
}
