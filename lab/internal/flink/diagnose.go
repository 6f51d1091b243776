package flink

import (
	"context"
	"net/url"
	"slices"
	"strings"
)

// PingTaskmanager checks that a taskmanager answers a request, sent through the jobmanager. The list of
// taskmanagers cannot show that: a dead one stays on it until its heartbeat times out.
func (c *Cluster) PingTaskmanager(ctx context.Context, id string) error {
	err := c.api.get(ctx, "/taskmanagers/"+url.PathEscape(id)+"/logs", nil)
	if err != nil && strings.Contains(err.Error(), "log file") {
		return nil // it has no log file, but it did answer
	}
	return err
}

// IsQuery reports whether a job is a SELECT, whose rows and errors go to a client.
func (c *Cluster) IsQuery(ctx context.Context, id string) bool {
	type vertex struct{ Name string }
	var job struct{ Vertices []vertex }
	_ = c.jobPage(ctx, id, &job) // with no answer it counts as any other job
	collects := func(v vertex) bool { return strings.Contains(v.Name, "Collect table sink") }
	return slices.ContainsFunc(job.Vertices, collects)
}
