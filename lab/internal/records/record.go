// Package records reads, writes, generates and compares Kafka records, as
// streams. It knows nothing of brokers.
package records

import (
	"bytes"
	"iter"
	"math/bits"
	"slices"
	"time"
)

// AnyPartition leaves the choice of a record's partition to the producer.
const AnyPartition = -1

// maxSize is the limit on a line of a record file, and on a generated record.
const maxSize = 16 << 20

// Record is one Kafka record. A nil Key or Value is null, which differs from empty.
type Record struct {
	Key     []byte
	Value   []byte
	Headers []Header
	// Timestamp, if zero, is the time at which the record is produced.
	Timestamp time.Time
	Partition int
	// Offset is set on records that come from Kafka.
	Offset int64

	// given holds the parts that an expected record specifies. Only those are compared.
	given parts
	// line is the record's line number in its file, or 0.
	line int32
}

// Header is one header of a record. Names may repeat.
type Header struct {
	Name  string
	Value []byte
}

// Source yields records, and ends with the first error. A record's memory may be reused for the next.
type Source = iter.Seq2[Record, error]

// parts is a set of the parts of a record.
type parts uint8

const (
	valuePart parts = 1 << iota
	keyPart
	headersPart
	timestampPart
	partitionPart
	offsetPart
	allParts = 1<<iota - 1
	// keyAsJSON goes with keyPart. It compares the key by its meaning, and not by its bytes.
	keyAsJSON parts = allParts + 1
)

func (p parts) has(part parts) bool { return p&part != 0 }

// strictness is higher for a set of parts that fewer records fit.
func (p parts) strictness() int {
	return 2*bits.OnesCount8(uint8(p&allParts)) - bits.OnesCount8(uint8(p&keyAsJSON))
}

func (r *Record) clone() Record {
	clone := *r
	clone.Key, clone.Value, clone.Headers = bytes.Clone(r.Key), bytes.Clone(r.Value), slices.Clone(r.Headers)
	for i := range clone.Headers {
		clone.Headers[i].Value = bytes.Clone(clone.Headers[i].Value)
	}
	return clone
}

func (r *Record) size() int {
	size := len(r.Key) + len(r.Value)
	for _, header := range r.Headers {
		size += len(header.Name) + len(header.Value)
	}
	return size
}
