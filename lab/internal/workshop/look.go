package workshop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/stack"
)

func (c *TopicCheck) look(ctx context.Context, lab *stack.Lab) error {
	// One comparison for each record tells which of them arrived, whatever else did.
	texts := slices.Concat(c.Has, c.Lacks)
	comparisons := make([]*records.Comparison, len(texts))
	for i := range texts {
		var err error
		if comparisons[i], err = records.Expect(ctx, records.Inline(texts[i:i+1], records.Layout{}), records.Rules{Ignore: c.Ignore}); err != nil {
			return err
		}
	}
	count, last := 0, ""
	err := readTopic(ctx, lab, c.Name, func(record records.Record) error {
		for _, comparison := range comparisons {
			comparison.Add(record)
		}
		count, last = count+1, string(record.Value)
		return nil
	})
	if err != nil {
		return err
	}
	for i, comparison := range comparisons {
		switch arrived, wanted := comparison.Counts().Missing == 0, i < len(c.Has); {
		case count == 0:
			return fmt.Errorf("the topic %s is empty", c.Name)
		case wanted && !arrived:
			return fmt.Errorf("the topic %s lacks %s\nThe last of its %d records is %.200s", c.Name, texts[i], count, last)
		case !wanted && arrived:
			return problem.Failure("the topic %s holds %s, which does not belong there", c.Name, texts[i]).
				Try("A record cannot be taken back. `lab workshop reset --keep-files` stops the jobs and empties the topics for another try.")
		}
	}
	return nil
}

func readTopic(ctx context.Context, lab *stack.Lab, topic string, visit func(records.Record) error) error {
	client, err := lab.Kafka()
	if err != nil {
		return err
	}
	defer client.Close()
	reader := client.NewReader(topic, kafka.ReadOptions{})
	for caughtUp := false; !caughtUp && err == nil; {
		caughtUp, err = reader.Poll(ctx, visit)
	}
	if errors.Is(err, kafka.ErrNoTopic) {
		return fmt.Errorf("there is no topic %s", topic)
	}
	return err
}

func (c *JobCheck) look(ctx context.Context, lab *stack.Lab) error {
	cluster := lab.Flink()
	jobs, err := cluster.Jobs(ctx)
	if err != nil {
		return err
	}
	found := fmt.Errorf("no job with %q in its name is running", c.Name)
	for _, job := range jobs {
		if !job.Ended() && strings.Contains(strings.ToLower(job.Name), strings.ToLower(c.Name)) {
			if found = c.lookAt(ctx, cluster, job); found == nil {
				found = checkReads(ctx, lab, job)
			}
			if found == nil {
				return nil
			}
		}
	}
	return found
}

// checkReads fails for a job that only seems to work: one that never connects, or is between two crashes.
func checkReads(ctx context.Context, lab *stack.Lab, before flink.Job) error {
	client, err := lab.Kafka()
	if err != nil {
		return err
	}
	defer client.Close()
	job := &pipeline.Job{ID: before.ID, Foreign: true}
	p := pipeline.New(lab, client, job)
	if _, err := p.Rest(ctx, pipeline.Goal{Within: restLimit, Settle: runner.DefaultSettle}); err != nil {
		return lab.MaskError(err)
	}
	after, _, err := p.Cluster.Job(ctx, before.ID)
	if err == nil && after.Modified != before.Modified {
		return fmt.Errorf("job %s has just restarted", before.Name)
	}
	return err
}

func (c *JobCheck) lookAt(ctx context.Context, cluster *flink.Cluster, job flink.Job) error {
	if !job.Working() {
		return job.Progress()
	}
	if c.Checkpoints {
		if checkpointing, err := cluster.Checkpointing(ctx, job.ID); err != nil {
			return err
		} else if !checkpointing.On {
			return fmt.Errorf("job %s runs, and takes no checkpoints", job.Name)
		}
	}
	if c.Recovered {
		if failures, err := cluster.Failures(ctx, job); err != nil {
			return err
		} else if len(failures) == 0 {
			return fmt.Errorf("job %s runs, and has never had to recover", job.Name)
		}
	}
	return nil
}
