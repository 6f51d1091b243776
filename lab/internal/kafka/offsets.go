package kafka

import (
	"context"
	"errors"
	"fmt"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"flinklab/lab/internal/records"
	"flinklab/lab/internal/wait"
)

// Ends returns the offset that each partition of a topic will give its next record. A missing topic has none.
func (c *Client) Ends(ctx context.Context, topic string) ([]int64, error) {
	return c.ends(ctx, topic, kafkago.ReadUncommitted)
}

// StableEnds is Ends, but stops where a partition's first open transaction begins.
func (c *Client) StableEnds(ctx context.Context, topic string) ([]int64, error) {
	return c.ends(ctx, topic, kafkago.ReadCommitted)
}

func (c *Client) ends(ctx context.Context, topic string, isolation kafkago.IsolationLevel) (ends []int64, err error) {
	err = retry(ctx, "Kafka to measure "+topic, func(ctx context.Context) error {
		meta, err := c.describeReady(ctx, []string{topic})
		if err != nil || !meta.has(topic) {
			return err
		}
		ends, err = meta.offsets(ctx, topic, latest, isolation)
		return err
	})
	return ends, err
}

// AwaitCommits returns once every transaction that is open on a topic now has ended.
func (c *Client) AwaitCommits(ctx context.Context, topic string, limit time.Duration) error {
	ends, err := c.Ends(ctx, topic)
	if err != nil {
		return err
	}
	return wait.For(ctx, "a commit", limit, func(ctx context.Context) error {
		stable, err := c.StableEnds(ctx, topic)
		for index, offset := range stable {
			if index < len(ends) && offset < ends[index] {
				return fmt.Errorf("a transaction is open on partition %d of %s", index, topic)
			}
		}
		return err
	})
}

var errFound = errors.New("found")

// HasRecords reports whether a partition has a record at or after from, and before ends[partition].
// Offsets alone cannot tell: transaction markers take up offsets too. Ends is what Ends returned.
func (c *Client) HasRecords(
	ctx context.Context, topic string, partition int, from int64, ends []int64, options ReadOptions,
) (bool, error) {
	ctx, stop := context.WithCancel(ctx) // stops the reader's read-ahead
	defer stop()
	reader := c.NewReader(topic, options)
	for other, end := range ends {
		reader.positions[other] = end
	}
	reader.positions[partition] = from
	for caughtUp := false; !caughtUp && reader.positions[partition] < ends[partition]; {
		var err error
		caughtUp, err = reader.Poll(ctx, func(record records.Record) error {
			if record.Partition == partition && record.Offset < ends[partition] {
				return errFound
			}
			return nil
		})
		if errors.Is(err, errFound) {
			return true, nil
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}
