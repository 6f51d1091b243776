package workshop

import (
	"context"
	"fmt"
	"strings"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/runner"
)

// checkJob passes if any job with the name passes.
func (c checker) checkJob(ctx context.Context, check *JobCheck) error {
	cluster := c.lab.Flink()
	jobs, err := cluster.Jobs(ctx)
	if err != nil {
		return err
	}
	failure := fmt.Errorf("no job with %q in its name is running", check.Name)
	for _, job := range jobs {
		if job.Ended() || !strings.Contains(strings.ToLower(job.Name), strings.ToLower(check.Name)) {
			continue
		}
		failure = checkJobState(ctx, cluster, check, job)
		if failure == nil {
			failure = c.checkJobReads(ctx, job)
		}
		if failure == nil {
			return nil
		}
	}
	return failure
}

func checkJobState(ctx context.Context, cluster *flink.Cluster, check *JobCheck, job flink.Job) error {
	if !job.Working() {
		return job.Progress()
	}
	if check.Checkpoints {
		checkpointing, err := cluster.Snapshots().Checkpointing(ctx, job.ID)
		if err != nil {
			return err
		}
		if !checkpointing.On {
			return fmt.Errorf("job %s runs, and takes no checkpoints", job.Name)
		}
	}
	if check.Recovered {
		failures, err := cluster.Failures(ctx, job)
		if err != nil {
			return err
		}
		if len(failures) == 0 {
			return fmt.Errorf("job %s runs, and has never had to recover", job.Name)
		}
	}
	return nil
}

// checkJobReads fails for a job that only seems to work: one that never connects, or is between two crashes.
// The runner's Rest would pass such a job, because no step started it.
func (c checker) checkJobReads(ctx context.Context, before flink.Job) error {
	client, err := c.lab.Kafka()
	if err != nil {
		return err
	}
	defer client.Close()
	p := pipeline.New(c.lab, client, &pipeline.Job{ID: before.ID, External: true})
	if _, err := p.Rest(ctx, pipeline.Goal{Within: restTimeout, Settle: runner.DefaultSettle}); err != nil {
		return c.lab.MaskError(err)
	}
	after, _, err := p.Cluster.Job(ctx, before.ID)
	if err == nil && after.Modified != before.Modified {
		return fmt.Errorf("job %s has just restarted", before.Name)
	}
	return err
}
