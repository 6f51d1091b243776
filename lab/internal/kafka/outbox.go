package kafka

import (
	"context"
	"sync"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/records"
)

const (
	batchTarget = 900 << 10
	outboxLimit = 4 << 20
)

// outbox holds the batches that wait to be sent. The sender takes whatever is
// there as soon as it is free, so a slow source sees no delay and a fast one gets full batches.
type outbox struct {
	topic      string
	partitions []int
	keyless    int

	mutex   sync.Mutex
	changed sync.Cond
	waiting [][]*batch // by partition
	size    int
	// now stamps the records that came since the last take: a clock call for each would cost more than encoding it.
	now    int64
	closed bool
	cause  error
}

func newOutbox(topic string, partitions int) *outbox {
	o := &outbox{topic: topic, waiting: make([][]*batch, partitions)}
	o.changed.L = &o.mutex
	for partition := range partitions {
		o.partitions = append(o.partitions, partition)
	}
	return o
}

// fill moves all of source into the outbox, and then closes it.
func (o *outbox) fill(source records.Source) {
	for record, err := range source {
		if err == nil {
			err = o.place(&record)
		}
		if err != nil || !o.add(&record) {
			o.close(err)
			return
		}
	}
	o.close(nil)
}

// place chooses a record's partition: by key as Java's producer does, and otherwise in turn.
func (o *outbox) place(record *records.Record) error {
	switch {
	case record.Partition >= len(o.partitions):
		return problem.Input("a record is for partition %d, but the last of topic %s is %d", record.Partition, o.topic, len(o.partitions)-1).
			Try("Create the topic with more partitions.")
	case record.Partition >= 0:
	case record.Key != nil:
		record.Partition = kafkago.Murmur2Balancer{Consistent: true}.Balance(kafkago.Message{Key: record.Key}, o.partitions...)
	default:
		record.Partition = o.keyless
		if o.keyless++; o.keyless == len(o.partitions) {
			o.keyless = 0
		}
	}
	return nil
}

// add waits for room, and returns false if the outbox has been closed.
func (o *outbox) add(record *records.Record) bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for o.size >= outboxLimit && !o.closed {
		o.changed.Wait()
	}
	if o.size == 0 {
		o.now = time.Now().UnixMilli()
		o.changed.Broadcast()
	}
	millis := o.now
	if !record.Timestamp.IsZero() {
		millis = record.Timestamp.UnixMilli()
	}
	size := contentSize(record)
	o.roomFor(record.Partition, size).add(record, millis)
	o.size += size
	return !o.closed
}

func (o *outbox) roomFor(partition, size int) *batch {
	queue := o.waiting[partition]
	if len(queue) > 0 && len(queue[len(queue)-1].body)+size <= batchTarget {
		return queue[len(queue)-1]
	}
	fresh := &batch{}
	if len(queue) > 0 {
		fresh.body = make([]byte, 0, smallestBrokerLimit) // the one before it filled up
	}
	o.waiting[partition] = append(queue, fresh)
	return fresh
}

// take waits for batches, and returns them by partition. After the last it
// returns nil, and the error that the outbox was closed with.
func (o *outbox) take(ctx context.Context) ([][]*batch, error) {
	defer context.AfterFunc(ctx, func() { o.close(context.Cause(ctx)) })()
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for o.size == 0 && !o.closed {
		o.changed.Wait()
	}
	if o.size == 0 {
		return nil, o.cause
	}
	taken := o.waiting
	o.waiting, o.size = make([][]*batch, len(taken)), 0
	o.changed.Broadcast()
	return taken, nil
}

func (o *outbox) close(cause error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if !o.closed {
		o.closed, o.cause = true, cause
	}
	o.changed.Broadcast()
}
