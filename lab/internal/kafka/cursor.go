package kafka

import "flinklab/lab/internal/problem"

var errMalformed = problem.Failure("the broker's answer is malformed")

// cursor reads Kafka's wire types without copying. Past the end, it returns zeros and sets truncated.
type cursor struct {
	data      []byte
	at        int
	truncated bool
}

func (c *cursor) rest() []byte { return c.data[c.at:] }

// take returns nil for a negative length, which is how Kafka writes null.
func (c *cursor) take(length int64) []byte {
	if length < 0 {
		return nil
	}
	if length > int64(len(c.data)-c.at) {
		c.at, c.truncated = len(c.data), true
		return nil
	}
	from := c.at
	c.at += int(length)
	return c.data[from:c.at:c.at]
}

// fixed reads a signed big-endian integer of size bytes.
func (c *cursor) fixed(size int64) (value int64) {
	for _, b := range c.take(size) {
		value = value<<8 | int64(b)
	}
	unused := 64 - 8*size
	return value << unused >> unused
}

// varint is binary.Varint, small enough to be inlined: each record has six.
func (c *cursor) varint() int64 {
	var zigzag uint64
	for shift := uint(0); c.at < len(c.data); shift += 7 {
		b := c.data[c.at]
		c.at++
		zigzag |= uint64(b&0x7f) << (shift & 63)
		if b < 0x80 {
			return int64(zigzag>>1) ^ -int64(zigzag&1)
		}
	}
	c.truncated = true
	return 0
}

// each calls read for each of count elements, and stops at the end of the data.
func (c *cursor) each(count int64, read func()) {
	for ; count > 0 && !c.truncated; count-- {
		read()
	}
}
