package runner

import (
	"context"

	"flinklab/lab/internal/kafka"
)

func (r *Attached) produce(ctx context.Context, step *Produce) error {
	client, err := r.kafka()
	if err != nil {
		return err
	}
	source, err := step.Source()
	if err != nil {
		return err
	}
	if step.Partitions > 0 {
		if err := client.EnsureTopics(ctx, kafka.Topic{Name: step.Topic, Partitions: step.Partitions}); err != nil {
			return err
		}
	}
	r.jobs.produced[step.Topic] = true
	if t := r.topics[step.Topic]; t != nil {
		t.closed = false
	}
	_, err = client.Produce(ctx, step.Topic, source)
	return err
}
