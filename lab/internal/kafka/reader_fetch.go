package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol/fetch"

	"flinklab/lab/internal/problem"
)

// fetchSize is not a hard limit: a broker always sends the first batch whole.
const fetchSize = 2 << 20

// fetchAll asks every leader once, and returns the answers in the order of the partitions.
func (r *Reader) fetchAll(ctx context.Context) (all []fetched, err error) {
	leaders, err := r.findLeaders(ctx)
	if err != nil {
		return nil, err
	}
	brokers := slices.Compact(slices.Sorted(slices.Values(leaders)))
	for _, broker := range brokers {
		err := r.client.pool.withConnection(ctx, broker, func(conn *connection) error {
			buffer := r.buffers[broker]
			parts, err := conn.fetch(r.request(leaders, broker, len(brokers)), &buffer)
			all, r.buffers[broker] = append(all, parts...), buffer
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	slices.SortFunc(all, func(a, b fetched) int { return a.partition - b.partition })
	return all, r.check(ctx, leaders, all)
}

func (r *Reader) findLeaders(ctx context.Context) ([]string, error) {
	meta, err := r.client.describeReady(ctx, []string{r.topic})
	if err != nil {
		return nil, err
	}
	if meta.has(r.topic) {
		return meta.leaders(r.topic)
	}
	known, err := r.client.Topics(ctx)
	if err != nil {
		return nil, err
	}
	if slices.Contains(known, r.topic) {
		return nil, fmt.Errorf("topic %s is being created", r.topic)
	}
	next := cmp.Or(problem.Suggest(r.topic, known), fmt.Sprintf("Create it with `lab produce %s`.", r.topic))
	return nil, problem.Input("%w %q", ErrNoTopic, r.topic).Try("%s", next)
}

func (r *Reader) request(leaders []string, broker string, brokers int) *fetch.Request {
	topic := fetch.RequestTopic{Topic: r.topic}
	for partition, leader := range leaders {
		if leader != broker {
			continue
		}
		wanted := fetch.RequestPartition{
			Partition: int32(partition), FetchOffset: r.positions[partition],
			CurrentLeaderEpoch: -1, LogStartOffset: -1, PartitionMaxBytes: fetchSize,
		}
		topic.Partitions = append(topic.Partitions, wanted)
	}
	// A broker fills its answer in the order asked, so the partition that is furthest behind goes first.
	behind := func(p fetch.RequestPartition) int64 { return r.ends[int(p.Partition)] - p.FetchOffset }
	slices.SortStableFunc(topic.Partitions, func(a, b fetch.RequestPartition) int {
		return cmp.Compare(behind(b), behind(a))
	})
	request := &fetch.Request{
		ReplicaID: -1, MinBytes: 1, MaxBytes: fetchSize, SessionEpoch: -1, Topics: []fetch.RequestTopic{topic},
	}
	if !r.options.Uncommitted {
		request.IsolationLevel = int8(kafkago.ReadCommitted)
	}
	if r.caughtUp {
		request.MaxWaitTime = int32(min(r.options.Wait.Milliseconds(), brokerTimeoutMs)) / int32(brokers)
	}
	return request
}

// check returns the error of a partition that failed, if any did. It prefers an error that a retry cannot fix.
func (r *Reader) check(ctx context.Context, leaders []string, parts []fetched) (failure error) {
	if len(parts) != len(leaders) {
		return errMalformed
	}
	for partition, part := range parts {
		err := part.err
		if errors.Is(err, kafkago.OffsetOutOfRange) {
			err = r.skipDeleted(ctx, partition)
		}
		if err != nil && (failure == nil || !isRetriable(err)) {
			failure = fmt.Errorf("partition %d of %s: %w", partition, r.topic, err)
		}
	}
	return failure
}

// skipDeleted moves past records that retention has deleted. It always returns an error, so that the fetch is retried.
func (r *Reader) skipDeleted(ctx context.Context, partition int) error {
	meta, err := r.client.describe(ctx, []string{r.topic})
	if err != nil {
		return err
	}
	starts, err := meta.offsets(ctx, r.topic, earliest, kafkago.ReadUncommitted)
	if err != nil {
		return err
	}
	if partition >= len(starts) {
		return errors.New("the broker does not list it")
	}
	start, position := starts[partition], r.positions[partition]
	if start <= position {
		return problem.Failure("it now ends before offset %d, so records that were read from it are lost", position)
	}
	r.positions[partition] = start
	return errors.New("its oldest records have been deleted")
}
