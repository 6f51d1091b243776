package records

import "slices"

// order checks that each partition has its records in the expected order. Kafka has no order across partitions.
type order struct {
	wanted []digest
	// next holds, for each partition, the index in wanted after its last record.
	next map[int]int
	// late is the first record that arrived out of order. early is the record that should have come after it.
	late  *Record
	early digest
}

func (o *order) follow(record *Record, d digest) {
	if o == nil || o.late != nil {
		return
	}
	from := o.next[record.Partition]
	skipped := slices.Index(o.wanted[from:], d)
	if skipped < 0 {
		o.late, o.early = new(record.clone()), o.wanted[from-1]
		return
	}
	o.next[record.Partition] = from + skipped + 1
}

func (o *order) broken() bool { return o != nil && o.late != nil }
