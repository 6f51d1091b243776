package flink

import (
	"cmp"
	"context"
	"fmt"
	"strings"
)

// Failure is an exception that failed a job or made it restart. Errors about
// jobs wrap one: use errors.As to learn where it was thrown.
type Failure struct {
	JobName string
	Trace   string
	// Host is the name of the taskmanager's host, or "" for the jobmanager.
	Host string
	// Time is in milliseconds since the epoch, on the cluster's clock.
	Time int64
}

func (f *Failure) Error() string {
	return fmt.Sprintf("job %s failed on %s: %s", f.JobName, cmp.Or(f.Host, "the jobmanager"), RootCause(f.Trace))
}

// Problem returns the failure as an error with its trace attached.
func (f *Failure) Problem() error { return withTrace(f, f.Trace) }

// Failures returns a job's latest exceptions, newest first. The jobmanager
// caches them for web.refresh-interval.
func (c *Cluster) Failures(ctx context.Context, job Job) ([]*Failure, error) {
	var page struct {
		ExceptionHistory struct {
			Entries []struct {
				Stacktrace string
				Timestamp  int64
				// TaskManagerID starts with taskmanager.host. Some releases lack it,
				// and have only Location, which comes from reverse DNS.
				TaskManagerID string
				Location      string
			}
		}
	}
	if err := c.jobPage(ctx, job.ID+"/exceptions", &page); err != nil {
		return nil, err
	}
	var failures []*Failure
	for _, entry := range page.ExceptionHistory.Entries {
		host, _, _ := strings.Cut(cmp.Or(entry.TaskManagerID, entry.Location), ":")
		failures = append(failures, &Failure{
			JobName: job.Label(), Trace: entry.Stacktrace, Host: host, Time: entry.Timestamp,
		})
	}
	if len(failures) > 0 && failures[0].Host == "" && job.State == Failed {
		failures[0].Host = c.hostOfFailedTask(ctx, job.ID)
	}
	return failures, nil
}

// LastFailure returns a job's newest exception, or nil if none is known.
func (c *Cluster) LastFailure(ctx context.Context, job Job) *Failure {
	if failures, _ := c.Failures(ctx, job); len(failures) > 0 {
		return failures[0]
	}
	return nil
}

// hostOfFailedTask finds where a job's last exception was thrown, which Flink
// records as the whole job's. It returns "" if no task is known to have failed.
func (c *Cluster) hostOfFailedTask(ctx context.Context, id string) string {
	subtasks, _ := c.Subtasks(ctx, id)
	for _, subtask := range subtasks {
		host, _, assigned := strings.Cut(subtask.Taskmanager, ":")
		if assigned && subtask.Status == Failed {
			return host
		}
	}
	return ""
}
