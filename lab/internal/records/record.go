// Package records reads, writes, generates and compares Kafka records, as
// streams. It knows nothing of brokers.
package records

import "time"

// AnyPartition leaves the choice of a record's partition to the producer.
const AnyPartition = -1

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
}

// Header is one header of a record. Names may repeat.
type Header struct {
	Name  string
	Value []byte
}
