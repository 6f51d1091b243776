package records

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"strings"

	"flinklab/lab/internal/problem"
)

// maxGenerated is the limit on a template's count.
const maxGenerated = 100_000_000

// Template describes records that are the same on every run and every machine.
//
// A placeholder's value depends only on its own words, the seed and the record's
// number, so a template of another shape can describe what a job makes of the records.
type Template struct {
	Count int
	// Start is the number of the first record.
	Start int
	Seed  int
	// Key, if empty, leaves the records without keys.
	Key   string
	Value string
}

// piece appends its text for the record with the number n.
type piece func(out []byte, n int64) []byte

// Generate checks a template and returns its records, which are made as they are asked for.
func Generate(t Template) (Source, error) {
	if t.Count < 0 || t.Count > maxGenerated {
		return nil, problem.Input("cannot generate %d records", t.Count).
			Try("Choose a count from 0 to %d.", maxGenerated)
	}
	if t.Start < 0 || t.Start > math.MaxInt-t.Count {
		return nil, problem.Input("cannot number the records from %d", t.Start).Try("Choose a start from 0.")
	}
	key, err := compile(t.Key, t.Seed)
	if err != nil {
		return nil, fmt.Errorf("the key's template: %w", err)
	}
	value, err := compile(t.Value, t.Seed)
	if err != nil {
		return nil, fmt.Errorf("the value's template: %w", err)
	}
	return func(yield func(Record, error) bool) {
		record := Record{Partition: AnyPartition, Value: []byte{}, given: valuePart}
		if t.Key != "" {
			record.Key, record.given = []byte{}, keyPart|valuePart
		}
		if looksLikeJSON([]byte(t.Key)) {
			record.given |= keyAsJSON // a template cannot be written as a mapping
		}
		for n := int64(t.Start); n < int64(t.Start+t.Count); n++ {
			record.Key, record.Value = fill(record.Key[:0], key, n), fill(record.Value[:0], value, n)
			if record.size() > maxSize {
				err := problem.Input("the template makes a record larger than the limit of %d MiB", maxSize>>20)
				yield(Record{}, err)
				return
			}
			if !yield(record, nil) {
				return
			}
		}
	}, nil
}

func fill(out []byte, pieces []piece, n int64) []byte {
	for i := 0; i < len(pieces) && len(out) <= maxSize; i++ {
		out = pieces[i](out, n)
	}
	return out
}

func compile(template string, seed int) (pieces []piece, err error) {
	for template != "" {
		text, rest, found := strings.Cut(template, "${")
		if escaped, ok := strings.CutSuffix(text, "$"); ok && found {
			text, found = escaped+"${", false
		}
		pieces = append(pieces, func(out []byte, _ int64) []byte { return append(out, text...) })
		if found {
			var inside string
			inside, rest, found = strings.Cut(rest, "}")
			if !found {
				return nil, problem.Input("${%s has no closing brace", excerpt(inside)).
					Try("Close it, or write $${ for a literal ${.")
			}
			next, err := placeholder(inside, seed)
			if err != nil {
				return nil, err
			}
			pieces = append(pieces, next)
		}
		template = rest
	}
	return pieces, nil
}

// random returns a placeholder's random generator for the record with the number n.
type random func(n int64) rand.PCG

func newRandom(words []string, seed int) random {
	hash := fnv.New64a()
	fmt.Fprint(hash, seed, words)
	stream := hash.Sum64()
	return func(n int64) (source rand.PCG) {
		// Spread the seeds out, because similar seeds start with similar numbers.
		const goldenRatio = 0x9e3779b97f4a7c15
		source.Seed(stream, (uint64(n)+1)*goldenRatio)
		return source
	}
}

// below returns a random number for record n, from 0 to limit-1. If limit is 0, it returns any number.
func (d random) below(n int64, limit uint64) uint64 {
	source := d(n)
	if limit == 0 {
		return source.Uint64()
	}
	return source.Uint64() % limit
}
