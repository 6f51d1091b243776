package repro

import (
	"context"

	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/records"
)

func (t *Trial) kafka() (client *kafka.Client, err error) {
	if t.client == nil {
		t.client, err = t.Lab.Kafka()
	}
	return t.client, err
}

func (t *Trial) logIn(ctx context.Context) error {
	client, err := t.kafka()
	if err == nil {
		_, err = client.Count(ctx, OutputTopic)
	}
	return err
}

// Close drops the trial's connections to Kafka. The lab runs on.
func (t *Trial) Close() {
	if t.client != nil {
		t.client.Close()
	}
}

// produceInput writes to the first partition alone, so that any other stays empty.
func (t *Trial) produceInput(ctx context.Context) error {
	client, err := t.kafka()
	if err != nil {
		return err
	}
	_, err = client.Produce(ctx, InputTopic, func(yield func(records.Record, error) bool) {
		for _, line := range t.recipe.input {
			if !yield(records.Record{Value: []byte(line)}, nil) {
				return
			}
		}
	})
	return err
}
