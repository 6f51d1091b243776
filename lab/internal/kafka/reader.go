package kafka

import (
	"context"
	"errors"
	"maps"
	"time"

	"flinklab/lab/internal/records"
)

// ErrNoTopic is in the chain of a Poll's error when the topic does not exist.
var ErrNoTopic = errors.New("unknown topic")

// ReadOptions says what a Reader sees.
type ReadOptions struct {
	// Uncommitted also reads open and aborted transactions.
	Uncommitted bool
	// Snapshot leaves out the records that are written after the first Poll.
	Snapshot bool
	// Wait is how long a Poll may wait for records once the reader has caught up.
	Wait time.Duration
}

// Reader reads one topic from its start, in no consumer group, and keeps its position.
// It is not safe for concurrent use.
type Reader struct {
	client  *Client
	topic   string
	options ReadOptions
	// positions holds each partition's next offset, and ends where it was last seen to end.
	positions map[int]int64
	ends      map[int]int64
	caughtUp  bool
	heldBack  bool
	// buffers holds the last answer of each broker.
	buffers map[string][]byte
	ahead   *readAhead
}

// NewReader returns a reader of a topic. Reading never creates the topic.
func (c *Client) NewReader(topic string, options ReadOptions) *Reader {
	return &Reader{
		client: c, topic: topic, options: options,
		positions: map[int]int64{}, ends: map[int]int64{}, buffers: map[string][]byte{},
	}
}

// Fork returns a reader that starts where r is now, and moves on its own.
func (r *Reader) Fork(options ReadOptions) *Reader {
	fork := r.client.NewReader(r.topic, options)
	maps.Copy(fork.positions, r.positions)
	return fork
}

// BlockedByTransaction tells whether, at the last Poll, an open transaction kept records from the reader.
func (r *Reader) BlockedByTransaction() bool { return r.heldBack }

// Poll passes the next few megabytes of records to visit, and tells whether it has reached the end.
// The next Poll reuses their memory. If visit fails, Poll returns its error, and the next Poll
// continues after that record.
func (r *Reader) Poll(ctx context.Context, visit func(records.Record) error) (caughtUp bool, err error) {
	if err := (Topic{Name: r.topic}).Check(); err != nil {
		return false, err
	}
	parts, spare := r.takeAhead()
	// An answer that was fetched ahead is old: more records may have been written since.
	caughtUp = parts == nil || r.options.Snapshot
	if parts == nil {
		err = retry(ctx, "Kafka to serve "+r.topic, func(ctx context.Context) (err error) {
			parts, err = r.fetchAll(ctx)
			return err
		})
	}
	if err != nil {
		return false, err
	}
	r.caughtUp = false
	r.updateEnds(parts)
	r.fetchAhead(ctx, parts, spare)
	for _, part := range parts {
		position, end := r.positions[part.partition], r.ends[part.partition]
		err := part.deliver(&position, end, visit)
		r.positions[part.partition] = position
		if err != nil {
			return false, err
		}
		caughtUp = caughtUp && position >= end
	}
	r.caughtUp = caughtUp
	return caughtUp, nil
}

// updateEnds stores, for each partition, the offset up to which the reader may read.
func (r *Reader) updateEnds(parts []fetched) {
	r.heldBack = false
	for _, part := range parts {
		end := part.end
		if !r.options.Uncommitted {
			end = part.stableEnd
			r.heldBack = r.heldBack || part.stableEnd < part.end
		}
		if _, seen := r.ends[part.partition]; !seen || !r.options.Snapshot {
			r.ends[part.partition] = end
		}
	}
}

// readAhead is a fetch that runs while the records of the previous one are handled.
// It saves about 15% of the time that `lab consume` takes on a large topic.
type readAhead struct {
	reader *Reader
	done   chan struct{}
	parts  []fetched // nil if it failed
}

// fetchAhead starts the fetch that follows parts, if they leave the reader behind.
func (r *Reader) fetchAhead(ctx context.Context, parts []fetched, buffers map[string][]byte) {
	next, behind := r.Fork(r.options), false
	maps.Copy(next.ends, r.ends)
	maps.Copy(next.buffers, buffers)
	for _, part := range parts {
		end := r.ends[part.partition]
		position := max(r.positions[part.partition], min(part.nextOffset(), end))
		next.positions[part.partition], behind = position, behind || position < end
	}
	if !behind {
		return
	}
	ahead := &readAhead{reader: next, done: make(chan struct{})}
	r.ahead = ahead
	go func() {
		defer close(ahead.done)
		if parts, err := next.fetchAll(ctx); err == nil {
			ahead.parts = parts
		}
	}()
}

// takeAhead returns what was fetched ahead, if it starts where the reader is, and the buffers that are now free.
func (r *Reader) takeAhead() (parts []fetched, spare map[string][]byte) {
	ahead := r.ahead
	r.ahead = nil
	if ahead == nil {
		return nil, nil
	}
	<-ahead.done
	if ahead.parts == nil || !maps.Equal(r.positions, ahead.reader.positions) {
		return nil, ahead.reader.buffers
	}
	spare, r.buffers = r.buffers, ahead.reader.buffers
	return ahead.parts, spare
}
