package flink

import (
	"context"
	"slices"
	"time"

	"flinklab/lab/internal/wait"
)

// Subtask is one parallel instance of a vertex.
type Subtask struct {
	Vertex  string `json:"-"`
	Index   int    `json:"subtask"`
	Status  string
	Attempt int
	// Taskmanager is the id of the one that the subtask was given to.
	Taskmanager string `json:"taskmanager-id"`
}

// Subtasks returns all subtasks of a job, in the order of the job's graph. The jobmanager caches them.
func (c *Cluster) Subtasks(ctx context.Context, jobID string) (all []Subtask, err error) {
	var job struct{ Vertices []struct{ ID string } }
	if err := c.jobPage(ctx, jobID, &job); err != nil {
		return nil, err
	}
	for _, vertex := range job.Vertices {
		var page struct{ Subtasks []Subtask }
		if err := c.jobPage(ctx, jobID+"/vertices/"+vertex.ID, &page); err != nil {
			return nil, err
		}
		for _, subtask := range page.Subtasks {
			subtask.Vertex = vertex.ID
			all = append(all, subtask)
		}
	}
	return all, nil
}

// PlacedSubtasks is like Subtasks. But if all tasks of the job run, it retries while a cached page says otherwise.
func (c *Cluster) PlacedSubtasks(ctx context.Context, job Job) (all []Subtask, err error) {
	err = wait.For(ctx, "the job's tasks", requestLimit, func(ctx context.Context) error {
		all, err = c.Subtasks(ctx, job.ID)
		if err != nil || !job.Working() {
			return err
		}
		notRunning := func(s Subtask) bool { return s.Status != Running && s.Status != Finished }
		if len(all) == 0 || slices.ContainsFunc(all, notRunning) {
			job, _, err = c.Job(ctx, job.ID)
			if err != nil {
				return err
			}
			return job.Progress()
		}
		return nil
	})
	return all, err
}

// CacheTime returns how long the jobmanager caches its pages about one job.
func (c *Cluster) CacheTime(ctx context.Context) (time.Duration, error) {
	var config struct {
		Milliseconds int64 `json:"refresh-interval"`
	}
	err := c.api.get(ctx, "/config", &config)
	return time.Duration(config.Milliseconds) * time.Millisecond, err
}
