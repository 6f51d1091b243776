package records

import (
	"cmp"
	"maps"
	"slices"
)

// A diff shows few samples, but looks through more for the one nearest to a missing record.
const (
	maxSamples     = 2000
	maxSampleBytes = 2 * maxSize
)

// samples keeps copies of the first few distinct records that it is given.
type samples struct {
	byDigest map[digest]*sample
	bytes    int
	added    int
}

type sample struct {
	Record
	digest digest
	times  int
	rank   int
}

func (s *samples) add(d digest, record *Record) {
	if known := s.byDigest[d]; known != nil {
		known.times++
		return
	}
	if len(s.byDigest) >= maxSamples || s.bytes >= maxSampleBytes {
		return
	}
	if s.byDigest == nil {
		s.byDigest = map[digest]*sample{}
	}
	s.added++
	s.bytes += record.size()
	s.byDigest[d] = &sample{Record: record.clone(), digest: d, times: 1, rank: s.added}
}

func (s *samples) remove(d digest) {
	known := s.byDigest[d]
	if known == nil {
		return
	}
	known.times--
	if known.times == 0 {
		s.bytes -= known.size()
		delete(s.byDigest, d)
	}
}

// inOrder returns the samples in the order that they came in.
func (s *samples) inOrder() []*sample {
	return slices.SortedFunc(maps.Values(s.byDigest), func(a, b *sample) int { return cmp.Compare(a.rank, b.rank) })
}
