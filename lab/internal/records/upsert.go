package records

// upsert holds, by the digest of each key, the digest of its last record. As in Kafka, keys are told apart
// by their bytes, and a record replaces only one in its own partition.
type upsert struct{ wanted, got map[digest]digest }

// replaceWanted removes the earlier expected record with the same key. It returns false if record deletes the key.
func (c *Comparison) replaceWanted(record *Record, d digest) bool {
	if !record.given.has(keyPart) {
		return true
	}
	key := c.digests.of(record, keyPart|record.given&partitionPart)
	if earlier, found := c.upsert.wanted[key]; found {
		c.changeWanted(earlier, -1)
		delete(c.upsert.wanted, key)
	}
	if record.given.has(valuePart) && record.Value == nil {
		return false
	}
	c.upsert.wanted[key] = d
	return true
}

func (c *Comparison) replaceGot(record *Record) {
	if record.Key == nil {
		// Nothing can replace a record without a key, and an upsert topic has none.
		c.counts.Unexpected++
		c.surplus.add(c.digests.of(record, allParts), record)
		return
	}
	key := c.digests.of(record, keyPart|partitionPart)
	if earlier, found := c.upsert.got[key]; found {
		c.uncount(earlier)
	}
	if record.Value == nil {
		delete(c.upsert.got, key)
		return
	}
	c.upsert.got[key] = c.count(record)
}
