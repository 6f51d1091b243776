package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/createtopics"
	"github.com/segmentio/kafka-go/protocol/deletetopics"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
)

const maxReplicas = 3

// Topic describes a topic to create.
type Topic struct {
	Name string
	// Partitions is 1 if it is 0.
	Partitions int
	Config     map[string]string
}

// Check refuses a topic that no broker would create.
func (t Topic) Check() error {
	if err := spec.CheckTopic(t.Name); err != nil {
		return err
	}
	if t.Partitions < 0 || t.Partitions > spec.MaxPartitions {
		return problem.Input("topic %s cannot have %d partitions", t.Name, t.Partitions).
			Try("Choose from 1 to %d.", spec.MaxPartitions)
	}
	return nil
}

// EnsureTopics creates the topics that are missing and leaves the others as they are.
// It returns once every partition's leader serves it.
func (c *Client) EnsureTopics(ctx context.Context, topics ...Topic) error {
	var names []string
	for _, topic := range topics {
		if err := topic.Check(); err != nil {
			return err
		}
		names = append(names, topic.Name)
	}
	if len(names) == 0 {
		return nil
	}
	return retry(ctx, "Kafka to serve "+strings.Join(names, ", "), func(ctx context.Context) error {
		meta, err := c.describeReady(ctx, names)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(names, func(name string) bool { return !meta.has(name) }) {
			if err := meta.createMissing(ctx, topics); err != nil {
				return err
			}
			meta, err = c.describe(ctx, names)
			if err != nil {
				return err
			}
		}
		// Only a leader that serves its partition can answer this.
		_, err = meta.sumOffsets(ctx, latest, names...)
		return err
	})
}

func (meta cluster) createMissing(ctx context.Context, topics []Topic) error {
	request := &createtopics.Request{TimeoutMs: brokerTimeoutMs}
	asked := map[string]bool{}
	for _, topic := range topics {
		if !meta.has(topic.Name) && !asked[topic.Name] {
			asked[topic.Name] = true
			request.Topics = append(request.Topics, topic.request(len(meta.addresses)))
		}
	}
	controller, err := meta.controllerAddress()
	if err != nil {
		return err
	}
	response, err := call[*createtopics.Response](ctx, meta.pool, controller, request)
	if err != nil {
		return err
	}
	for _, result := range response.Topics {
		err := brokerError(result.ErrorCode, result.ErrorMessage)
		switch {
		case err == nil || errors.Is(err, kafkago.TopicAlreadyExists):
		case isRetriable(err):
			return err
		default:
			return problem.Input("Kafka refuses to create topic %s: %w", result.Name, err)
		}
	}
	return nil
}

func (t Topic) request(brokers int) createtopics.RequestTopic {
	request := createtopics.RequestTopic{
		Name:              t.Name,
		NumPartitions:     int32(cmp.Or(t.Partitions, 1)),
		ReplicationFactor: int16(min(maxReplicas, brokers)),
	}
	for name, value := range t.Config {
		request.Configs = append(request.Configs, createtopics.RequestConfig{Name: name, Value: value})
	}
	return request
}

// Topics returns the sorted names of all topics but Kafka's own.
func (c *Client) Topics(ctx context.Context) (names []string, err error) {
	err = retry(ctx, "Kafka to list its topics", func(ctx context.Context) error {
		meta, err := c.describeReady(ctx, nil)
		for name, topic := range meta.topics {
			if err == nil && !topic.IsInternal {
				names = append(names, name)
			}
		}
		return err
	})
	slices.Sort(names)
	return names, err
}

// Partitions returns how many partitions a topic has, and 0 if it is missing.
func (c *Client) Partitions(ctx context.Context, topic string) (count int, err error) {
	err = retry(ctx, "Kafka to describe "+topic, func(ctx context.Context) error {
		meta, err := c.describeReady(ctx, []string{topic})
		count = len(meta.topics[topic].Partitions)
		return err
	})
	return count, err
}

// DeleteTopics returns once the topics are gone. Those that are missing are no error.
func (c *Client) DeleteTopics(ctx context.Context, names ...string) error {
	if len(names) == 0 {
		return nil
	}
	return retry(ctx, "Kafka to delete "+strings.Join(names, ", "), func(ctx context.Context) error {
		meta, err := c.describeReady(ctx, names)
		if err != nil || len(meta.topics) == 0 {
			return err
		}
		return meta.deleteAll(ctx)
	})
}

// deleteAll always returns an error, so that the caller retries until the metadata shows that the topics are gone.
func (meta cluster) deleteAll(ctx context.Context) error {
	request := &deletetopics.Request{TimeoutMs: brokerTimeoutMs}
	for name := range meta.topics {
		request.TopicNames = append(request.TopicNames, name)
	}
	controller, err := meta.controllerAddress()
	if err != nil {
		return err
	}
	response, err := call[*deletetopics.Response](ctx, meta.pool, controller, request)
	if err != nil {
		return err
	}
	for _, result := range response.Responses {
		if err := brokerError(result.ErrorCode, ""); err != nil {
			return fmt.Errorf("delete topic %s: %w", result.Name, err)
		}
	}
	return fmt.Errorf("%s is still there", request.TopicNames[0])
}

// Count returns how many offsets a topic spans: its records, committed or not,
// and its transaction markers. A missing topic has 0.
func (c *Client) Count(ctx context.Context, topic string) (count int, err error) {
	err = retry(ctx, "Kafka to measure "+topic, func(ctx context.Context) error {
		meta, err := c.describeReady(ctx, []string{topic})
		if err != nil || !meta.has(topic) {
			return err
		}
		starts, err := meta.sumOffsets(ctx, earliest, topic)
		if err != nil {
			return err
		}
		ends, err := meta.sumOffsets(ctx, latest, topic)
		count = int(ends - starts)
		return err
	})
	return count, err
}

// sumOffsets adds up the earliest or the latest offsets of all partitions.
func (meta cluster) sumOffsets(ctx context.Context, end int64, topics ...string) (sum int64, err error) {
	for _, topic := range topics {
		offsets, err := meta.offsets(ctx, topic, end, kafkago.ReadUncommitted)
		if err != nil {
			return 0, err
		}
		for _, offset := range offsets {
			sum += offset
		}
	}
	return sum, nil
}
