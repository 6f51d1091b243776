package kafka

import (
	"bytes"
	"hash/crc32"
	"io"
	"time"

	"github.com/segmentio/kafka-go/compress"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/records"
)

// Record batches are decoded here because kafka-go hides what a committed read
// needs (a batch's last offset), skips damaged batches and ignores log-append time.
// The format is under "Record Batch" in Kafka's documentation.
const (
	batchFormat     = 2
	batchHeaderSize = 61

	compressionBits  = 0b111
	logAppendTimeBit = 1 << 3
	transactionalBit = 1 << 4
	controlBit       = 1 << 5

	maxUncompressed = 256 << 20
)

// batch is a record batch whose records are still encoded.
type batch struct {
	firstOffset, lastOffset int64
	firstTime, maxTime      int64
	attributes              int64
	producer                int64
	count                   int64
	body                    []byte
}

// nextBatch returns false at the end of data, where a broker may have cut a batch short.
func nextBatch(data *cursor) (b batch, ok bool, err error) {
	b.firstOffset = data.fixed(8)
	header := cursor{data: data.take(data.fixed(4))}
	if data.truncated {
		return b, false, nil
	}
	header.take(4) // the leader's epoch
	if format := header.fixed(1); format != batchFormat {
		const message = "the records at offset %d are in message format %d, from before Kafka 0.11"
		return b, false, problem.Failure(message, b.firstOffset, format).
			Try("Remove message.format.version from the settings of the topic and the brokers.")
	}
	if stored := uint32(header.fixed(4)); stored != checksum(header.rest()) {
		const message = "the records at offset %d are damaged: their checksum is wrong"
		return b, false, problem.Failure(message, b.firstOffset)
	}
	b.attributes = header.fixed(2)
	b.lastOffset = b.firstOffset + header.fixed(4)
	b.firstTime, b.maxTime = header.fixed(8), header.fixed(8)
	b.producer = header.fixed(8)
	header.take(2 + 4) // the producer's epoch and sequence
	b.count = header.fixed(4)
	b.body = header.rest()
	if header.truncated {
		return b, false, errMalformed
	}
	return b, true, nil
}

func checksum(data []byte) uint32 {
	return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
}

func (b batch) is(bit int64) bool { return b.attributes&bit != 0 }

// each calls visit for each record of the batch. The records point into the batch's memory.
func (b batch) each(partition int, visit func(*records.Record) error) error {
	body, err := b.uncompressed()
	if err != nil {
		return problem.Failure("uncompress the records at offset %d: %w", b.firstOffset, err)
	}
	data := cursor{data: body}
	record := &records.Record{Partition: partition}
	for range b.count {
		b.read(&data, record)
		if data.truncated {
			return errMalformed
		}
		if err := visit(record); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) read(data *cursor, record *records.Record) {
	data.varint() // the length
	data.take(1)  // attributes, of which there are none
	millis := b.firstTime + data.varint()
	if b.is(logAppendTimeBit) {
		millis = b.maxTime
	}
	record.Timestamp, record.Headers = time.Time{}, nil
	if millis >= 0 {
		record.Timestamp = time.UnixMilli(millis)
	}
	record.Offset = b.firstOffset + data.varint()
	record.Key = data.take(data.varint())
	record.Value = data.take(data.varint())
	data.each(data.varint(), func() {
		name := data.take(data.varint())
		record.Headers = append(record.Headers, records.Header{Name: string(name), Value: data.take(data.varint())})
	})
}

func (b batch) uncompressed() ([]byte, error) {
	if !b.is(compressionBits) {
		return b.body, nil
	}
	codec := compress.Compression(b.attributes & compressionBits).Codec()
	if codec == nil {
		return nil, errMalformed
	}
	reader := codec.NewReader(bytes.NewReader(b.body))
	defer reader.Close()
	body, err := io.ReadAll(io.LimitReader(reader, maxUncompressed+1))
	if len(body) > maxUncompressed {
		return nil, problem.Failure("one batch holds more than the limit of %d MiB", maxUncompressed>>20)
	}
	return body, err
}
