package kafka

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"math/bits"

	"github.com/segmentio/kafka-go/compress"

	"flinklab/lab/internal/records"
)

// smallestBrokerLimit is just under the default message.max.bytes of Kafka before 2.5.
const smallestBrokerLimit = 1_000_000

// add encodes a record at the end of the batch.
func (b *batch) add(record *records.Record, millis int64) {
	if b.count == 0 {
		b.firstTime = millis
	}
	b.maxTime = max(b.maxTime, millis)
	size := 1 + varintSize(millis-b.firstTime) + varintSize(b.count) + contentSize(record)
	body := binary.AppendVarint(b.body, int64(size))
	body = append(body, 0)
	body = binary.AppendVarint(body, millis-b.firstTime)
	body = binary.AppendVarint(body, b.count)
	body = appendNullable(appendNullable(body, record.Key), record.Value)
	body = binary.AppendVarint(body, int64(len(record.Headers)))
	for _, header := range record.Headers {
		body = append(binary.AppendVarint(body, int64(len(header.Name))), header.Name...)
		body = appendNullable(body, header.Value)
	}
	b.body = body
	b.count++
}

// contentSize is the encoded size of a record's key, value and headers.
func contentSize(record *records.Record) int {
	size := withLength(len(record.Key)) + withLength(len(record.Value)) + varintSize(int64(len(record.Headers)))
	for _, header := range record.Headers {
		size += withLength(len(header.Name)) + withLength(len(header.Value))
	}
	return size
}

func withLength(length int) int { return varintSize(int64(length)) + length }

func varintSize(value int64) int {
	zigzag := uint64(value<<1 ^ value>>63)
	return (bits.Len64(zigzag|1) + 6) / 7
}

func appendNullable(body, data []byte) []byte {
	if data == nil {
		return binary.AppendVarint(body, -1)
	}
	return append(binary.AppendVarint(body, int64(len(data))), data...)
}

// halves splits a batch of several records.
func (b *batch) halves() (halves [2]*batch, err error) {
	halves = [2]*batch{{}, {}}
	err = b.each(0, func(record *records.Record) error {
		halves[2*record.Offset/b.count].add(record, record.Timestamp.UnixMilli())
		return nil
	})
	return halves, err
}

// marshal returns the batch as it is sent in a produce request, with its size first.
func (b *batch) marshal(from sequence) []byte {
	body, attributes := b.body, b.attributes
	if batchHeaderSize+len(body) > smallestBrokerLimit {
		// Brokers measure after compression, so this gets a record of 1 MiB past their default limit.
		body, attributes = gzipped(body), attributes|int64(compress.Gzip)
	}
	order := binary.BigEndian
	out := make([]byte, 0, 4+batchHeaderSize+len(body))
	out = order.AppendUint32(out, uint32(batchHeaderSize+len(body)))
	out = order.AppendUint64(out, uint64(b.firstOffset))
	out = order.AppendUint32(out, uint32(batchHeaderSize-8-4+len(body)))
	out = order.AppendUint32(out, ^uint32(0)) // no leader's epoch
	out = append(out, batchFormat, 0, 0, 0, 0)
	checked := len(out)
	out = order.AppendUint16(out, uint16(attributes))
	out = order.AppendUint32(out, uint32(b.count-1))
	out = order.AppendUint64(out, uint64(b.firstTime))
	out = order.AppendUint64(out, uint64(b.maxTime))
	out = order.AppendUint64(out, uint64(from.producer))
	out = order.AppendUint16(out, uint16(from.epoch))
	out = order.AppendUint32(out, uint32(from.next))
	out = order.AppendUint32(out, uint32(b.count))
	out = append(out, body...)
	order.PutUint32(out[checked-4:], checksum(out[checked:]))
	return out
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	// Writing to memory cannot fail.
	_, _ = writer.Write(data)
	_ = writer.Close()
	return out.Bytes()
}
