package kafka

import (
	"encoding/binary"

	"flinklab/lab/internal/problem"
)

var errMalformed = problem.Failure("the broker's answer is malformed")

// cursor reads Kafka's wire types without copying. Past the end it gives zeros and sets short.
type cursor struct {
	rest  []byte
	short bool
}

// take returns nil for a negative length, which is how Kafka writes null.
func (c *cursor) take(length int64) []byte {
	if length < 0 {
		return nil
	}
	if length > int64(len(c.rest)) {
		c.rest, c.short = nil, true
		return nil
	}
	taken := c.rest[:length:length]
	c.rest = c.rest[length:]
	return taken
}

// fixed reads a signed big-endian integer of size bytes.
func (c *cursor) fixed(size int64) (value int64) {
	for _, b := range c.take(size) {
		value = value<<8 | int64(b)
	}
	unused := 64 - 8*size
	return value << unused >> unused
}

func (c *cursor) varint() int64 {
	value, size := binary.Varint(c.rest)
	if size <= 0 {
		c.rest, c.short = nil, true
		return 0
	}
	c.rest = c.rest[size:]
	return value
}

// each calls read for each of count elements, and stops at the end of the data.
func (c *cursor) each(count int64, read func()) {
	for ; count > 0 && !c.short; count-- {
		read()
	}
}
