package stack

import (
	"cmp"
	"context"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
)

const (
	// steadyAfter is how long a job that has thrown again and again must run before it counts as recovered.
	steadyAfter = 20 * time.Second
	// ignoredRecord lists the failed jobs that no longer count against the lab.
	ignoredRecord = "dismissed-jobs"
)

// JobStatus is a job that has not ended, or has failed.
type JobStatus struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	State string `json:"state"`
	// Error is the root cause for which the job has failed or keeps restarting.
	Error string `json:"error,omitempty"`
}

// IgnoreFailures keeps these jobs' failures, which their user has seen or asked for, out of the lab's status.
func IgnoreFailures(lab *Lab, ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	const most = 1000
	ids = append(ignored(lab), ids...)
	return lab.folder.Save(ignoredRecord, ids[max(0, len(ids)-most):])
}

func ignored(lab *Lab) (ids []string) {
	_ = lab.folder.Load(ignoredRecord, &ids) // without the record every failure counts
	return ids
}

func jobStatuses(ctx context.Context, lab *Lab) ([]JobStatus, error) {
	cluster := lab.Flink()
	jobs, err := cluster.Jobs(ctx)
	if err != nil {
		return nil, err
	}
	var statuses []JobStatus
	for _, job := range currentJobs(jobs, ignored(lab)) {
		if job.State == flink.Failed && cluster.IsQuery(ctx, job.ID) {
			continue
		}
		failures, err := cluster.Failures(ctx, job)
		if err != nil {
			return statuses, err
		}
		status := JobStatus{ID: job.ID, Name: lab.Mask(job.Name), State: job.State}
		if state := troubleOf(job, failures, time.Now()); state != "" {
			status.State, status.Error = state, "Flink gives no cause"
			if len(failures) > 0 {
				status.Error = lab.Mask(flink.RootCause(failures[0].Trace))
			}
		}
		statuses = append(statuses, status)
	}
	return statuses, nil
}

// currentJobs returns, oldest first, the jobs that have not ended, and the
// failed ones that no job of the same name has replaced.
func currentJobs(jobs []flink.Job, ignored []string) []flink.Job {
	jobs = slices.DeleteFunc(jobs, func(job flink.Job) bool { return slices.Contains(ignored, job.ID) })
	slices.SortFunc(jobs, func(a, b flink.Job) int { return cmp.Compare(a.Started, b.Started) })
	lastStart := map[string]int64{}
	for _, job := range jobs {
		lastStart[job.Name] = job.Started
	}
	return slices.DeleteFunc(jobs, func(job flink.Job) bool {
		return job.Ended() && (job.State != flink.Failed || lastStart[job.Name] > job.Modified)
	})
}

// troubleOf returns Failed, Restarting or "". A job in a restart loop is RUNNING for a part of each round.
func troubleOf(job flink.Job, failures []*flink.Failure, now time.Time) string {
	switch {
	case job.State == flink.Failed || job.State == "FAILING":
		return flink.Failed
	case job.State == flink.Restarting,
		len(failures) > 0 && job.State == flink.Running && !job.Working(),
		len(failures) > 1 && now.Sub(time.UnixMilli(job.Modified)) < steadyAfter && job.State == flink.Running:
		return flink.Restarting
	}
	return ""
}
