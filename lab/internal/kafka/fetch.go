package kafka

import (
	"cmp"
	"encoding/binary"
	"io"
	"slices"

	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/fetch"

	"flinklab/lab/internal/records"
)

const maxResponse = 512 << 20

// fetched is one partition's part of a fetch response.
type fetched struct {
	partition int
	err       error
	// end is the high watermark, and stableEnd is where the first open transaction begins.
	end, stableEnd int64
	aborted        []fetch.ResponseTransaction
	batches        []byte
}

// fetch leaves the batches encoded, which kafka-go's response type cannot do. They point into buffer.
func (conn *connection) fetch(request *fetch.Request, buffer *[]byte) ([]fetched, error) {
	version := conn.versions[protocol.Fetch]
	if err := protocol.WriteRequest(conn.wire, version, 0, clientID, request); err != nil {
		return nil, err
	}
	var size uint32
	if err := binary.Read(conn.wire, binary.BigEndian, &size); err != nil {
		return nil, err
	}
	if size > maxResponse {
		return nil, errMalformed
	}
	*buffer = slices.Grow((*buffer)[:0], int(size))
	response := (*buffer)[:size]
	if _, err := io.ReadFull(conn.wire, response); err != nil {
		return nil, err
	}
	return parseFetch(response, version)
}

// parseFetch reads versions 7 to 11. Every broker from 1.1 on offers one of them.
func parseFetch(response []byte, version int16) (parts []fetched, err error) {
	data := &cursor{data: response}
	data.take(4 + 4) // the correlation id and the throttle time
	err = brokerError(int16(data.fixed(2)), "")
	data.take(4) // the session
	data.each(data.fixed(4), func() {
		data.take(data.fixed(2)) // the topic
		data.each(data.fixed(4), func() { parts = append(parts, parsePartition(data, version)) })
	})
	if data.truncated {
		return nil, errMalformed
	}
	return parts, err
}

func parsePartition(data *cursor, version int16) (part fetched) {
	part.partition = int(data.fixed(4))
	part.err = brokerError(int16(data.fixed(2)), "")
	part.end, part.stableEnd = data.fixed(8), data.fixed(8)
	data.take(8) // the log's start
	data.each(data.fixed(4), func() {
		aborted := fetch.ResponseTransaction{ProducerID: data.fixed(8), FirstOffset: data.fixed(8)}
		part.aborted = append(part.aborted, aborted)
	})
	if version >= 11 {
		data.take(4) // the preferred replica
	}
	part.batches = data.take(data.fixed(4))
	return part
}

// deliver calls visit for the records from position up to limit, and advances position.
// It skips transaction markers and aborted transactions.
func (part fetched) deliver(position *int64, limit int64, visit func(records.Record) error) error {
	aborts := newAborts(part.aborted)
	data := &cursor{data: part.batches}
	for *position < limit {
		b, ok, err := nextBatch(data)
		if !ok {
			return err
		}
		if !aborts.shouldSkip(b) {
			err = b.each(part.partition, func(record *records.Record) error {
				if record.Offset < *position || record.Offset >= limit {
					return nil
				}
				*position = record.Offset + 1
				return visit(*record)
			})
		}
		if err != nil {
			return err
		}
		// Compaction may have removed the batch's last records, or all of them.
		*position = max(*position, min(b.lastOffset+1, limit))
	}
	return nil
}

// nextOffset returns the offset that follows the last whole batch, or 0 if there is none.
func (part fetched) nextOffset() (position int64) {
	for data := (&cursor{data: part.batches}); ; {
		b, ok, _ := nextBatch(data)
		if !ok {
			return position
		}
		position = b.lastOffset + 1
	}
}

// aborts follows aborted transactions through the batches of one fetch. Each
// runs from its first offset to its producer's next marker.
type aborts struct {
	// pending holds the transactions that have not begun yet, in order. open holds the producers of those that have.
	pending []fetch.ResponseTransaction
	open    map[int64]bool
}

func newAborts(aborted []fetch.ResponseTransaction) *aborts {
	slices.SortFunc(aborted, func(a, b fetch.ResponseTransaction) int {
		return cmp.Compare(a.FirstOffset, b.FirstOffset)
	})
	return &aborts{pending: aborted, open: map[int64]bool{}}
}

// shouldSkip tells whether the next batch is a marker or was aborted.
func (a *aborts) shouldSkip(b batch) bool {
	for len(a.pending) > 0 && a.pending[0].FirstOffset <= b.lastOffset {
		a.open[a.pending[0].ProducerID] = true
		a.pending = a.pending[1:]
	}
	if b.is(controlBit) {
		delete(a.open, b.producer)
		return true
	}
	return b.is(transactionalBit) && a.open[b.producer]
}
