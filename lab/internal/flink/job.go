package flink

import (
	"fmt"
	"strings"
)

// longName is the length past which messages name a job by its id.
const longName = 100

// The states of a job that callers tell apart.
const (
	Running    = "RUNNING"
	Restarting = "RESTARTING"
	Finished   = "FINISHED"
	Cancelling = "CANCELLING"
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
	// Modified changes whenever the state of the job or of a task does, even if it has since changed back.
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

// Label names the job in a message. Flink 2 names a query's job after its whole text.
func (j Job) Label() string {
	if len(j.Name) > longName || strings.Contains(j.Name, "\n") {
		return j.ID
	}
	return j.Name
}

// Progress says how far the job is, for the message of a wait that timed out.
func (j Job) Progress() error {
	return fmt.Errorf("job %s is %s, with %d of %d tasks running", j.Label(), j.State, j.Tasks.Running, j.Tasks.Total)
}

// IDs returns the id of each job.
func IDs(jobs []Job) []string {
	ids := make([]string, len(jobs))
	for i, job := range jobs {
		ids[i] = job.ID
	}
	return ids
}
