package flink

import (
	"context"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/wait"
)

const cancelLimit = time.Minute

// Cluster is a jobmanager's REST API. It is safe for concurrent use.
type Cluster struct{ api rest }

// NewCluster returns a client of the jobmanager at url. It does not connect yet.
func NewCluster(url string) *Cluster {
	return &Cluster{newREST("the jobmanager", url, "")}
}

// WithToken returns a client of the same jobmanager that logs in with a bearer token.
func (c *Cluster) WithToken(token string) *Cluster {
	loggedIn := *c
	loggedIn.api.token = token
	return &loggedIn
}

// Taskmanagers returns how many taskmanagers have registered and offered their slots.
func (c *Cluster) Taskmanagers(ctx context.Context) (int, error) {
	var overview struct {
		Taskmanagers int `json:"taskmanagers"`
		Slots        int `json:"slots-total"`
	}
	err := c.api.get(ctx, "/overview", &overview)
	return min(overview.Taskmanagers, overview.Slots), err
}

// TaskmanagerIDs returns the ids of the registered taskmanagers, which begin with their host and a colon.
func (c *Cluster) TaskmanagerIDs(ctx context.Context) (ids []string, err error) {
	var list struct{ Taskmanagers []struct{ ID string } }
	err = c.api.get(ctx, "/taskmanagers", &list)
	for _, taskmanager := range list.Taskmanagers {
		ids = append(ids, taskmanager.ID)
	}
	return ids, err
}

// Jobs returns all jobs, ended ones included. Unlike the pages about one job,
// this one is never served from the jobmanager's cache.
func (c *Cluster) Jobs(ctx context.Context) ([]Job, error) {
	var overview struct{ Jobs []Job }
	err := c.api.get(ctx, "/jobs/overview", &overview)
	return overview.Jobs, err
}

// Job returns one job. Found is false if the jobmanager does not list it, as
// happens after its own restart, and for a moment while a job is archived.
func (c *Cluster) Job(ctx context.Context, id string) (job Job, found bool, err error) {
	jobs, err := c.Jobs(ctx)
	for _, job := range jobs {
		if job.ID == id {
			return job, true, nil
		}
	}
	return Job{}, false, err
}

// Cancel ends jobs and waits until they have ended. A job that is already over is no error.
func (c *Cluster) Cancel(ctx context.Context, ids ...string) error {
	var group errgroup.Group
	for _, id := range ids {
		group.Go(func() error { return c.cancel(ctx, id) })
	}
	return group.Wait()
}

// CancelAll cancels every job that has not ended, whoever started it.
func (c *Cluster) CancelAll(ctx context.Context) error {
	jobs, err := c.Jobs(ctx)
	if err != nil {
		return err
	}
	return c.Cancel(ctx, IDs(slices.DeleteFunc(jobs, Job.Ended))...)
}

func (c *Cluster) cancel(ctx context.Context, id string) error {
	accepted := false
	return wait.For(ctx, "a job to be cancelled", cancelLimit, func(ctx context.Context) error {
		accepted = accepted || c.api.call(ctx, http.MethodPatch, "/jobs/"+id+"?mode=cancel", nil, nil) == nil
		job, found, err := c.Job(ctx, id)
		switch {
		case err != nil:
			return wait.Stop(err)
		case !found || job.Ended():
			return nil
		}
		return job.Progress()
	})
}

// jobPage reads a page about one job. It retries on status 500,
// which a busy jobmanager returns if its cache expires while a request waits for it.
func (c *Cluster) jobPage(ctx context.Context, path string, reply any) error {
	return wait.For(ctx, "the jobmanager", requestLimit, func(ctx context.Context) error {
		err := c.api.get(ctx, "/jobs/"+path, reply)
		if err != nil && !hasStatus(err, http.StatusInternalServerError) {
			return wait.Stop(err)
		}
		return err
	})
}
