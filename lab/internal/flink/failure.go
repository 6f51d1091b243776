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
	JobID   string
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
func (f *Failure) Problem() error { return traced(f, f.Trace) }

// Failures returns a job's latest exceptions, newest first. The jobmanager
// caches them for web.refresh-interval.
func (c *Cluster) Failures(ctx context.Context, job Job) ([]*Failure, error) {
	var page struct {
		ExceptionHistory struct {
			Entries []struct {
				Stacktrace string
				Timestamp  int64
				Endpoint   string
				Location   string // the name of Endpoint before 1.19
			}
		}
	}
	if err := c.api.get(ctx, "/jobs/"+job.ID+"/exceptions", &page); err != nil {
		return nil, err
	}
	var failures []*Failure
	for _, entry := range page.ExceptionHistory.Entries {
		host, _, _ := strings.Cut(cmp.Or(entry.Endpoint, entry.Location), ":")
		failures = append(failures, &Failure{
			JobID: job.ID, JobName: job.Name, Trace: entry.Stacktrace, Host: host, Time: entry.Timestamp,
		})
	}
	return failures, nil
}
