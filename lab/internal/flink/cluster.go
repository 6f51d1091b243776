package flink

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"flinklab/lab/internal/wait"
)

const (
	cancelLimit = time.Minute
	// longName is the length past which a job goes by its id in messages.
	longName = 100
)

// Cluster is a jobmanager's REST API. It is safe for concurrent use.
type Cluster struct{ api rest }

// NewCluster returns a client of the jobmanager at url. It does not connect yet.
func NewCluster(url string) *Cluster {
	return &Cluster{newREST("the jobmanager", url)}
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

// The states of a job that callers tell apart.
const (
	Running    = "RUNNING"
	Restarting = "RESTARTING"
	Finished   = "FINISHED"
	Canceled   = "CANCELED"
	Failed     = "FAILED"
)

// Job is the state of a job at one moment.
type Job struct {
	ID    string `json:"jid"`
	Name  string `json:"name"`
	State string `json:"state"`
	// Started is in milliseconds since the epoch.
	Started int64 `json:"start-time"`
	// Modified changes whenever State does, even if State has since changed back.
	Modified int64 `json:"last-modification"`
	Tasks    struct {
		Total    int `json:"total"`
		Running  int `json:"running"`
		Finished int `json:"finished"`
	} `json:"tasks"`
}

// Ended reports whether the job will never run again.
func (j Job) Ended() bool {
	return j.State == Finished || j.State == Canceled || j.State == Failed
}

// Working reports whether every task runs or has finished. A job's own state
// is RUNNING well before that.
func (j Job) Working() bool {
	return j.State == Running && j.Tasks.Total > 0 && j.Tasks.Running+j.Tasks.Finished == j.Tasks.Total
}

// label names the job in a message. Flink 2 names a query's job after its whole text.
func (j Job) label() string {
	if len(j.Name) > longName || strings.Contains(j.Name, "\n") {
		return j.ID
	}
	return j.Name
}

// Progress says how far the job is, for the message of a wait that ran out.
func (j Job) Progress() error {
	return fmt.Errorf("job %s is %s, with %d of %d tasks running", j.label(), j.State, j.Tasks.Running, j.Tasks.Total)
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

// Cancel ends a job and waits until it has ended. A job that is already over is no error.
func (c *Cluster) Cancel(ctx context.Context, id string) error {
	refused := c.api.call(ctx, http.MethodPatch, "/jobs/"+id+"?mode=cancel", nil, nil)
	return wait.For(ctx, "a job to be cancelled", cancelLimit, func(ctx context.Context) error {
		job, found, err := c.Job(ctx, id)
		switch {
		case err != nil:
			return wait.Stop(err)
		case !found || job.Ended():
			return nil
		case refused != nil:
			refused = c.api.call(ctx, http.MethodPatch, "/jobs/"+id+"?mode=cancel", nil, nil)
		}
		return job.Progress()
	})
}
