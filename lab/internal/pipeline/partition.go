package pipeline

import (
	"context"
	"fmt"
	"time"

	"flinklab/lab/internal/kafka"
)

const (
	// largeLag is the lag above which a source that still moves counts as behind, without a look at the records.
	largeLag = 100
	// alignedPause is how long a source with watermark alignment must stand still to count as paused.
	alignedPause = 2 * time.Second
)

// partitionState is what has been found out about one partition of a source, in one attempt.
type partitionState struct {
	// next is the next offset that the source needed at the last check, and movedAt is when that changed.
	next    int64
	movedAt time.Time
	// idleAtEnd is the partition's end offset when the consumer was last found idle.
	idleAtEnd int64
	// If hasFloor is set, the source has passed every offset below floor,
	// and must read every committed record from there on.
	floor     int64
	hasFloor  bool
	idleCheck *idleCheck
	remaining remaining
}

// remaining says which records a partition holds between two offsets. Transaction markers are not records.
type remaining struct {
	from, end    int64
	hasCommitted bool
	// hasAny also counts records of open and aborted transactions, which only some consumers read.
	hasAny bool
}

// checkPartition is a probe. It succeeds if a source has no more to read below the partition's end.
func (c *catchingUp) checkPartition(ctx context.Context, s *source, topic string, index int) error {
	p, end := partition{metricName(topic), index}, c.ends[topic].all[index]
	if s.partitions[p] == nil {
		s.partitions[p] = &partitionState{movedAt: time.Now()}
	}
	state := s.partitions[p]
	r, next := s.readerOf(p)
	moved := next != state.next
	if moved {
		state.next = next
		state.movedAt = time.Now()
		state.idleCheck = nil
	}
	from := max(next, state.floor)
	if from >= end || (state.hasFloor && state.idleAtEnd == end) {
		return nil
	}
	behind := fmt.Errorf("job %s is behind on topic %s, partition %d: it has read up to offset %d of %d",
		c.job.name, topic, index, from, end)
	if moved && end-from > largeLag {
		return behind
	}
	if err := c.updateRemaining(ctx, topic, index, from, state); err != nil || !state.remaining.hasAny {
		return err
	}
	switch {
	case r == nil && s.table.IsKafka():
		return fmt.Errorf("job %s has not been given partition %d of topic %s, which has records",
			c.job.name, index, topic)
	case r == nil:
		c.outcome.Doubt("job %s does not read partition %d of topic %s", c.job.name, index, topic)
		return nil
	case r.aligned && time.Since(state.movedAt) > alignedPause:
		c.outcome.Doubt("watermark alignment holds job %s back on topic %s", c.job.name, topic)
		return nil
	}
	if state.remaining.hasCommitted {
		positionKnown, err := c.knowsPosition(ctx, s, state)
		if err != nil {
			return err
		}
		if positionKnown {
			return behind
		}
	}
	idle, err := c.consumerIsIdle(ctx, r, state)
	if err != nil {
		return err
	}
	if !idle {
		return behind
	}
	state.idleAtEnd = end
	state.floor = c.ends[topic].stable[index]
	state.hasFloor = true
	return nil
}

// updateRemaining finds out which records a partition holds from an offset on, unless that is known already.
func (c *catchingUp) updateRemaining(
	ctx context.Context, topic string, index int, from int64, state *partitionState,
) error {
	ends := c.ends[topic].all
	if state.remaining.from == from && state.remaining.end == ends[index] {
		return nil
	}
	hasCommitted, err := c.Kafka.HasRecords(ctx, topic, index, from, ends, kafka.ReadOptions{})
	if err != nil {
		return err
	}
	hasAny := hasCommitted
	if !hasAny {
		hasAny, err = c.Kafka.HasRecords(ctx, topic, index, from, ends, kafka.ReadOptions{Uncommitted: true})
		if err != nil {
			return err
		}
	}
	state.remaining = remaining{from: from, end: ends[index], hasCommitted: hasCommitted, hasAny: hasAny}
	return nil
}

// knowsPosition reports whether the source's position in a partition is known. Until it has read a record,
// it may be anywhere: at the latest offset, at its consumer group's offset, or at that of a savepoint.
func (c *catchingUp) knowsPosition(ctx context.Context, s *source, state *partitionState) (bool, error) {
	if state.next > 0 || state.hasFloor {
		return true, nil
	}
	if !readsFromStart(s.table) {
		return false, nil
	}
	restored, err := c.Cluster.Snapshots().Restored(ctx, c.job.ID)
	state.hasFloor = err == nil && !restored
	return state.hasFloor, err
}

// idleCheck follows a consumer that returns no record of a partition, to find out whether it is idle.
type idleCheck struct {
	// fetches is the consumer's count of fetch requests when the check began.
	fetches int64
	// fetched is its count of records once it had made enough requests, and -1 until then.
	fetched int64
}

// consumerIsIdle reports whether a consumer has fetched from every broker since the end offsets were read,
// and the source has taken all those records. After that, the partition will give the source nothing more.
func (c *catchingUp) consumerIsIdle(ctx context.Context, r *reader, state *partitionState) (bool, error) {
	if r.fetches < 0 {
		c.outcome.Doubt("the Kafka consumer of job %s reports no metrics", c.job.name)
		return true, nil
	}
	if !c.metricsFresh {
		err := c.refreshMetrics(ctx)
		c.metricsFresh = err == nil
		c.readersStale = true
		return false, err
	}
	if c.readersStale {
		return false, nil
	}
	if state.idleCheck == nil {
		state.idleCheck = &idleCheck{fetches: r.fetches, fetched: -1}
	}
	// Wait for two answers from each broker, because the first may have been on its way already.
	if state.idleCheck.fetched < 0 && r.fetches >= state.idleCheck.fetches+2*int64(c.Brokers) {
		state.idleCheck.fetched = r.fetched
	}
	return state.idleCheck.fetched >= 0 && (r.legacy || r.read >= state.idleCheck.fetched), nil
}
