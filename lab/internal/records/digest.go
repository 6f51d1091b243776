package records

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/maphash"
	"slices"
)

// digest is a hash that a comparison keeps instead of a record, so the size of records does not affect its memory.
// With 128 bits and random seeds, two different records never have the same one in practice.
type digest [2]uint64

// digester makes digests that are equal for records that count as equal.
type digester struct {
	values   form
	jsonKeys jsonForm
	seeds    [2]maphash.Seed
	buffer   []byte
}

func newDigester(rules Rules) (*digester, error) {
	values, err := newForm(rules)
	if err != nil {
		return nil, err
	}
	return &digester{values: values, seeds: [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}}, nil
}

func (d *digester) keys(compared parts) form {
	if compared.has(keyAsJSON) {
		return &d.jsonKeys
	}
	return textForm{}
}

// of returns the digest of the compared parts of a record.
func (d *digester) of(r *Record, compared parts) digest {
	out := append(d.buffer[:0], byte(compared))
	if compared.has(valuePart) {
		out = appendNormal(out, d.values, r.Value)
	}
	if compared.has(keyPart) {
		out = appendNormal(out, d.keys(compared), r.Key)
	}
	if compared.has(headersPart) {
		for _, header := range sortedHeaders(r.Headers) {
			out = appendNormal(appendNormal(out, textForm{}, []byte(header.Name)), textForm{}, header.Value)
		}
	}
	if compared.has(timestampPart) {
		out = binary.BigEndian.AppendUint64(out, uint64(r.Timestamp.UnixMilli()))
	}
	if compared.has(partitionPart) {
		out = binary.BigEndian.AppendUint64(out, uint64(r.Partition))
	}
	if compared.has(offsetPart) {
		out = binary.BigEndian.AppendUint64(out, uint64(r.Offset))
	}
	d.buffer = out
	return digest{maphash.Bytes(d.seeds[0], out), maphash.Bytes(d.seeds[1], out)}
}

// appendNormal appends the normal form of data, then its kind and its length.
// Without those two, the key "ab" with the value "c" would look like the key "a" with the value "bc".
func appendNormal(out []byte, in form, data []byte) []byte {
	const null, normal, verbatim = 0, 1, 2
	start := len(out)
	if data == nil {
		out = append(out, null)
	} else if normalized, ok := in.normalize(out, data); ok {
		out = append(normalized, normal)
	} else {
		out = append(append(out, data...), verbatim)
	}
	return binary.BigEndian.AppendUint32(out, uint32(len(out)-start))
}

// sortedHeaders makes the order of headers irrelevant, because Flink does not keep it.
func sortedHeaders(headers []Header) []Header {
	return slices.SortedFunc(slices.Values(headers), func(a, b Header) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), bytes.Compare(a.Value, b.Value))
	})
}
