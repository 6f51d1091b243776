package pipeline

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"
)

// commitLimit is how long the commits of a checkpoint may take to reach Kafka.
const commitLimit = 10 * time.Second

// checkpointTries is how often a checkpoint of a running job may fail before lab goes on without one.
const checkpointTries = 3

// whyNoCheckpoint returns "" if lab may take a checkpoint of the job.
func (w *waiter) whyNoCheckpoint(ctx context.Context, job *Job) (string, error) {
	switch {
	case job.Rows != nil:
		return "", nil
	case job.External:
		return errForeign(job).Error(), nil
	case w.goal.NoCheckpoint != "":
		return w.goal.NoCheckpoint, nil
	}
	// If lab took a checkpoint of such a job, it would commit output that production never commits.
	if never, err := w.NeverCommits(ctx, job); err != nil || !never {
		return "", err
	}
	return fmt.Sprintf("job %s has checkpointing off, and a sink that commits only at checkpoints", job.name), nil
}

// NeverCommits reports whether a job has a sink that commits only at checkpoints, and checkpointing off.
// It returns false until a wait has seen the job run.
func (p *Pipeline) NeverCommits(ctx context.Context, job *Job) (bool, error) {
	if !job.prepared || job.checkpointing.On {
		return false, nil
	}
	return p.commitsAtCheckpoints(ctx, job)
}

// transactionMetric is above 0 if a Kafka producer uses transactions.
var transactionMetric = regexp.MustCompile(`\.KafkaProducer\.txn-init-time-ns-total$`)

// commitsAtCheckpoints reports whether a job has a sink whose output shows only after a checkpoint.
func (p *Pipeline) commitsAtCheckpoints(ctx context.Context, job *Job) (bool, error) {
	for _, vertex := range job.Plan.Vertices {
		for _, operator := range vertex.Operators {
			if holdsOutputUntilCheckpoint(operator) {
				return true, nil
			}
			if !operator.Writes() || len(operator.Table) > 0 || operator.Collects() {
				continue
			}
			metrics, err := p.Cluster.Metrics().OfVertex(ctx, job.ID, vertex.ID, transactionMetric.MatchString)
			if err != nil || anyPositive(metrics) {
				return true, err
			}
		}
	}
	return false, nil
}

func anyPositive(metrics map[string]float64) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(metrics)), func(value float64) bool { return value > 0 })
}

// checkpoint empties the job's mini-batches and producers, and waits for the commits that follow.
func (w *waiter) checkpoint(ctx context.Context, job *Job) error {
	failures := 0
	err := w.until(ctx, func(ctx context.Context) error {
		checkpointErr := w.Cluster.Snapshots().Checkpoint(ctx, job.ID)
		if ctx.Err() != nil {
			return fmt.Errorf("job %s has read its input, and cannot complete a checkpoint: "+
				"an operator is stuck, or a sink cannot write", job.name)
		}
		if err := w.checkSameAttempt(ctx, job); err != nil || checkpointErr == nil {
			return err
		}
		failures++
		if failures < checkpointTries || time.Since(job.progress.caughtUp) < shortestWait {
			return fmt.Errorf("job %s cannot take a checkpoint: %w", job.name, checkpointErr)
		}
		job.progress.doubt = fmt.Sprintf("job %s cannot take a checkpoint (%v)", job.name, checkpointErr)
		return nil
	})
	if err != nil || job.progress.doubt != "" || job.endless() {
		return err
	}
	if commits, err := w.commitsAtCheckpoints(ctx, job); err != nil || !commits {
		return err
	}
	return w.awaitCommits(ctx, job)
}

// awaitCommits waits until no transaction that is open now holds records back. A sink commits
// only after it has been told that the checkpoint is complete.
func (w *waiter) awaitCommits(ctx context.Context, job *Job) error {
	topics, err := w.Kafka.Topics(ctx)
	if err != nil {
		return err
	}
	for _, topic := range topics {
		if !job.MayWrite(topic) {
			continue
		}
		err := w.Kafka.AwaitCommits(ctx, topic, commitLimit)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			job.progress.doubt = "a transaction stays open on topic " + topic
		}
	}
	return nil
}
