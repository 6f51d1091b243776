package flink

import (
	"context"
	"net/url"
	"slices"
	"strings"
)

// AskTaskmanager has the jobmanager put a question to a taskmanager. The list of
// taskmanagers proves less: a dead one stays on it until its heartbeat times out.
func (c *Cluster) AskTaskmanager(ctx context.Context, id string) error {
	err := c.api.get(ctx, "/taskmanagers/"+url.PathEscape(id)+"/logs", nil)
	if err != nil && strings.Contains(err.Error(), "log file") {
		return nil // to say that it has none is an answer too
	}
	return err
}

// IsQuery reports whether a job is a SELECT, whose rows and errors go to a client.
func (c *Cluster) IsQuery(ctx context.Context, id string) bool {
	type vertex struct{ Name string }
	var job struct{ Vertices []vertex }
	_ = c.jobPage(ctx, id, &job) // with no answer it counts as any other job
	return slices.ContainsFunc(job.Vertices, func(v vertex) bool { return strings.Contains(v.Name, "Collect table sink") })
}
