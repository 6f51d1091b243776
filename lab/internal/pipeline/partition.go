package pipeline

import (
	"context"
	"fmt"
	"time"

	"flinklab/lab/internal/kafka"
)

const (
	// plainlyBehind is a lag that needs no look at the records, as long as the source moves.
	plainlyBehind = 100
	// alignedPause is how long a source with watermark alignment must stand still to count as paused.
	alignedPause = 2 * time.Second
)

// knowledge is what has been found out about one partition of a source, in one attempt.
type knowledge struct {
	// next is the next offset that the source needed at the last look, and moved is when that changed.
	next  int64
	moved time.Time
	// idleAt is the end at which the consumer was last found idle. It had then passed every
	// offset below floor, and must read every committed record from there on.
	idleAt, floor int64
	hasFloor      bool
	idle          *idleWait
	remaining     remaining
}

// remaining is what a partition holds between two offsets, apart from transaction markers.
type remaining struct {
	from, end int64
	committed bool
	// any is also true for records of open and aborted transactions, which only some consumers read.
	any bool
}

// checkPartition is a probe. It succeeds if a source has no more to read below the partition's end.
func (c *catchingUp) checkPartition(ctx context.Context, s *source, topic string, index int) error {
	p, end := partition{metricName(topic), index}, c.ends[topic].all[index]
	if s.known[p] == nil {
		s.known[p] = &knowledge{moved: time.Now()}
	}
	known := s.known[p]
	r, next := s.readerOf(p)
	moved := next != known.next
	if moved {
		known.next, known.moved, known.idle = next, time.Now(), nil
	}
	from := max(next, known.floor)
	if from >= end || known.hasFloor && known.idleAt == end {
		return nil
	}
	behind := fmt.Errorf("job %s is behind on topic %s, partition %d: it has read up to offset %d of %d",
		c.job.name, topic, index, from, end)
	if moved && end-from > plainlyBehind {
		return behind
	}
	if err := c.lookAhead(ctx, topic, index, from, &known.remaining); err != nil || !known.remaining.any {
		return err
	}
	switch {
	case r == nil && s.table.IsKafka():
		return fmt.Errorf("job %s has not been given partition %d of topic %s, which has records", c.job.name, index, topic)
	case r == nil:
		c.outcome.Doubt("job %s does not read partition %d of topic %s", c.job.name, index, topic)
		return nil
	case r.aligned && time.Since(known.moved) > alignedPause:
		c.outcome.Doubt("watermark alignment holds job %s back on topic %s", c.job.name, topic)
		return nil
	}
	if known.remaining.committed {
		if must, err := c.mustRead(ctx, s, known); err != nil {
			return err
		} else if must {
			return behind
		}
	}
	if idle, err := c.consumerIsIdle(ctx, r, known); err != nil {
		return err
	} else if !idle {
		return behind
	}
	known.idleAt, known.floor, known.hasFloor = end, c.ends[topic].stable[index], true
	return nil
}

// lookAhead brings what is known of the records from an offset on up to date.
func (c *catchingUp) lookAhead(ctx context.Context, topic string, index int, from int64, known *remaining) (err error) {
	ends := c.ends[topic].all
	if known.from == from && known.end == ends[index] {
		return nil
	}
	now := remaining{from: from, end: ends[index]}
	if now.committed, err = c.Kafka.HasRecords(ctx, topic, index, from, ends, kafka.ReadOptions{}); err != nil {
		return err
	}
	if now.any = now.committed; !now.any {
		if now.any, err = c.Kafka.HasRecords(ctx, topic, index, from, ends, kafka.ReadOptions{Uncommitted: true}); err != nil {
			return err
		}
	}
	*known = now
	return nil
}

// mustRead reports whether it is known where the source stands. Until it has read a record, it
// may stand anywhere: at the latest offset, at its group's, or at that of a savepoint.
func (c *catchingUp) mustRead(ctx context.Context, s *source, known *knowledge) (bool, error) {
	if known.next > 0 || known.hasFloor {
		return true, nil
	}
	if !readsFromStart(s.table) {
		return false, nil
	}
	restored, err := c.Cluster.Restored(ctx, c.job.ID)
	known.hasFloor = err == nil && !restored
	return known.hasFloor, err
}

// idleWait watches a consumer that gives no record of a partition.
type idleWait struct {
	// fetches is the consumer's count when the wait began.
	fetches int64
	// fetched is its count of records once it had fetched enough, and -1 until then.
	fetched int64
}

// consumerIsIdle reports whether a consumer has asked every broker since the ends were read, and
// the source has taken all that came. What the partition has not given by then, it will not give.
func (c *catchingUp) consumerIsIdle(ctx context.Context, r *reader, known *knowledge) (bool, error) {
	if r.fetches < 0 {
		c.outcome.Doubt("the Kafka consumer of job %s reports no metrics", c.job.name)
		return true, nil
	}
	if !c.refreshed {
		err := c.refreshMetrics(ctx)
		c.refreshed = err == nil
		c.stale = true
		return false, err
	}
	if c.stale {
		return false, nil
	}
	if known.idle == nil {
		known.idle = &idleWait{fetches: r.fetches, fetched: -1}
	}
	// The first answer of each broker may have been on its way already.
	if known.idle.fetched < 0 && r.fetches >= known.idle.fetches+2*int64(c.Brokers) {
		known.idle.fetched = r.fetched
	}
	return known.idle.fetched >= 0 && (r.legacy || r.read >= known.idle.fetched), nil
}
