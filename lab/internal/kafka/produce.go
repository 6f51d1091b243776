package kafka

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/initproducerid"
	"github.com/segmentio/kafka-go/protocol/produce"
	"github.com/segmentio/kafka-go/protocol/rawproduce"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/records"
)

const (
	allReplicas = -1
	// A broker drops a repeated batch only while it remembers the producer: for a day, measured by the records'
	// own timestamps. So a batch older than maxResendAge is not sent again if it may have been written.
	maxResendAge = 12 * time.Hour
)

// Produce writes all of source to a topic, which it creates if it is missing, and
// returns how many records all in-sync replicas have acknowledged. Records keep
// their order within a partition, and none is written twice. If source fails,
// the records before the failure are still written.
//
// Source is read in a goroutine of its own, and may reuse a record's memory.
func (c *Client) Produce(ctx context.Context, topic string, source records.Source) (int, error) {
	if err := c.EnsureTopics(ctx, Topic{Name: topic}); err != nil {
		return 0, err
	}
	p := &producer{client: c, topic: topic}
	if err := retry(ctx, "Kafka to serve "+topic, p.findLeaders); err != nil {
		return 0, err
	}
	p.sequences = make([]sequence, len(p.leaders))
	box := newOutbox(topic, len(p.leaders))
	defer box.close(nil)
	go box.fill(source)
	for {
		taken, err := box.take(ctx)
		if taken == nil {
			return p.written, err
		}
		for partition, batches := range taken {
			if err := p.sendAll(ctx, partition, batches); err != nil {
				return p.written, err
			}
		}
	}
}

// sequence numbers a partition's records, so that its broker drops a batch that it already has.
type sequence struct {
	producer int64
	epoch    int16
	next     int32
	started  bool
}

type producer struct {
	client  *Client
	topic   string
	leaders []string
	// fresh is the first sequence of every partition.
	fresh     sequence
	sequences []sequence
	written   int
}

func (p *producer) findLeaders(ctx context.Context) (err error) {
	p.leaders, err = p.client.leaders(ctx, p.topic)
	return err
}

func (p *producer) sendAll(ctx context.Context, partition int, batches []*batch) error {
	for _, b := range batches {
		err := p.send(ctx, partition, b)
		if errors.Is(err, kafkago.MessageSizeTooLarge) || errors.Is(err, kafkago.RecordListTooLarge) {
			err = p.sendInHalves(ctx, partition, b)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *producer) sendInHalves(ctx context.Context, partition int, b *batch) error {
	if b.count == 1 {
		return problem.Input("a record of about %d bytes is larger than topic %s allows", len(b.body), p.topic).
			Try("Raise message.max.bytes under kafka.config in the lab file, or the topic's max.message.bytes.")
	}
	halves, err := b.halves()
	if err != nil {
		return err
	}
	return p.sendAll(ctx, partition, halves[:])
}

func (p *producer) send(ctx context.Context, partition int, b *batch) error {
	inDoubt := false
	err := retry(ctx, "Kafka to take the records", func(ctx context.Context) error {
		sent, err := p.attempt(ctx, partition, b)
		if err == nil || errors.Is(err, kafkago.DuplicateSequenceNumber) {
			return nil
		}
		p.leaders = nil
		inDoubt = inDoubt || sent && !certainlyNotWritten(err)
		forgotten := errors.Is(err, kafkago.UnknownProducerId) || errors.Is(err, kafkago.OutOfOrderSequenceNumber)
		switch {
		case inDoubt && (forgotten || time.Since(time.UnixMilli(b.maxTime)) > maxResendAge):
			return problem.Env("%w", err).Try("Check with `lab consume %s` before you send them again.", p.topic)
		case forgotten:
			p.fresh, p.sequences[partition] = sequence{}, sequence{}
			return errors.New("the broker has forgotten this producer")
		case errors.Is(err, kafkago.InvalidRecord) || errors.Is(err, kafkago.InvalidTimestamp):
			return problem.Input("topic %s refuses a record: %w", p.topic, err)
		}
		return err
	})
	if err != nil && inDoubt {
		const message = "%d records may or may not have reached partition %d of %s: %w"
		return fmt.Errorf(message, b.count, partition, p.topic, err)
	}
	if err == nil {
		p.sequences[partition].next = (p.sequences[partition].next + int32(b.count)) & math.MaxInt32
		p.written += int(b.count)
	}
	return err
}

func certainlyNotWritten(err error) bool {
	code, answered := errors.AsType[kafkago.Error](err)
	return answered && code != kafkago.RequestTimedOut && code != kafkago.NotEnoughReplicasAfterAppend &&
		code != kafkago.NotLeaderForPartition && code != kafkago.KafkaStorageError
}

// attempt sends a batch once. If sent is false, the broker cannot have received it.
func (p *producer) attempt(ctx context.Context, partition int, b *batch) (sent bool, err error) {
	if p.leaders == nil {
		if err := p.findLeaders(ctx); err != nil {
			return false, err
		}
	}
	if partition >= len(p.leaders) {
		return false, problem.Failure("topic %s was replaced by one with fewer partitions", p.topic)
	}
	err = p.client.pool.withConnection(ctx, p.leaders[partition], func(conn *connection) error {
		if err := p.startSequence(conn, partition); err != nil {
			return err
		}
		sent = true
		return write(conn, p.topic, partition, b.marshal(p.sequences[partition]))
	})
	return sent, err
}

func (p *producer) startSequence(conn *connection, partition int) error {
	if p.sequences[partition].started {
		return nil
	}
	if !p.fresh.started {
		request := &initproducerid.Request{ProducerID: -1, ProducerEpoch: -1}
		response, err := roundTrip[*initproducerid.Response](conn, request)
		if err != nil {
			return err
		}
		if err := brokerError(response.ErrorCode, ""); err != nil {
			return err
		}
		p.fresh = sequence{producer: response.ProducerID, epoch: response.ProducerEpoch, started: true}
	}
	p.sequences[partition] = p.fresh
	return nil
}

func write(conn *connection, topic string, partition int, sealed []byte) error {
	response, err := roundTrip[*produce.Response](conn, &rawproduce.Request{
		Acks: allReplicas, Timeout: brokerTimeoutMs,
		Topics: []rawproduce.RequestTopic{{Topic: topic, Partitions: []rawproduce.RequestPartition{
			{Partition: int32(partition), RecordSet: protocol.RawRecordSet{Reader: bytes.NewReader(sealed)}},
		}}},
	})
	if err != nil {
		return err
	}
	if len(response.Topics) != 1 || len(response.Topics[0].Partitions) != 1 {
		return errMalformed
	}
	result := response.Topics[0].Partitions[0]
	if len(result.RecordErrors) > 0 {
		result.ErrorMessage = result.RecordErrors[0].BatchIndexErrorMessage
	}
	return brokerError(result.ErrorCode, result.ErrorMessage)
}
