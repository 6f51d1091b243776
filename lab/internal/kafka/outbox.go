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

// outbox holds the batches that wait to be sent. The sender takes all of them as soon as it is free,
// so records from a slow source are not delayed, and those from a fast source fill whole batches.
type outbox struct {
	topic      string
	partitions []int
	// nextKeyless is the partition for the next record without a key.
	nextKeyless int

	mutex   sync.Mutex
	changed sync.Cond
	waiting [][]*batch // by partition
	size    int
	// now is the timestamp for records added since the last take. Reading the clock costs more than encoding a record.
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
			err = o.choosePartition(&record)
		}
		if err != nil || !o.add(&record) {
			o.close(err)
			return
		}
	}
	o.close(nil)
}

// choosePartition chooses a record's partition: by key as Java's producer does, and otherwise round-robin.
func (o *outbox) choosePartition(record *records.Record) error {
	switch {
	case record.Partition >= len(o.partitions):
		const message = "a record is for partition %d, but the last of topic %s is %d"
		return problem.Input(message, record.Partition, o.topic, len(o.partitions)-1).
			Try("Create the topic with more partitions.")
	case record.Partition >= 0:
	case record.Key != nil:
		balancer := kafkago.Murmur2Balancer{Consistent: true}
		record.Partition = balancer.Balance(kafkago.Message{Key: record.Key}, o.partitions...)
	default:
		record.Partition = o.nextKeyless
		o.nextKeyless = (o.nextKeyless + 1) % len(o.partitions)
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
	o.batchWithRoom(record.Partition, size).add(record, millis)
	o.size += size
	return !o.closed
}

func (o *outbox) batchWithRoom(partition, size int) *batch {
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
	stop := context.AfterFunc(ctx, func() { o.close(context.Cause(ctx)) })
	defer stop()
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
