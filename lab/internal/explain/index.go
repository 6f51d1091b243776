package explain

import (
	"encoding/binary"
	"strings"
)

const (
	// gramSize is how many bytes of a phrase the index looks for: one machine word.
	gramSize = 8
	hashBits = 16
)

// index finds all phrases in one pass over the text. It picks 8 bytes (a "word") from each phrase for a hash table,
// and looks up the 8 bytes at every position of the text. Only where they match does it try the whole phrase.
//
// On a large log this is about 40 times as fast as calling bytes.Index for each phrase.
type index struct {
	phrases map[string]*phrase
	// slots holds positions in buckets, where 0 is the empty bucket.
	slots   [1 << hashBits]uint16
	buckets [][]gram
}

// gram is the word that was picked from a phrase. It starts at offset in the phrase's head.
type gram struct {
	word   uint64
	offset int
	phrase *phrase
}

// hits holds, for each phrase by its id, the places where it occurs, in order.
type hits [][]span

func newIndex() *index {
	return &index{phrases: map[string]*phrase{}, buckets: [][]gram{nil}}
}

// slot hashes a word.
func slot(word uint64) uint64 { return word * 0x9E3779B97F4A7C15 >> (64 - hashBits) }

// add indexes the patterns and returns the phrases that they expand to.
func (x *index) add(patterns []string) ([]*phrase, error) {
	var added []*phrase
	for _, pattern := range patterns {
		for _, text := range alternatives(pattern) {
			if x.phrases[text] == nil {
				p, err := parsePhrase(text)
				if err != nil {
					return nil, err
				}
				p.id = len(x.phrases)
				x.phrases[text] = p
				x.insert(p)
			}
			added = append(added, x.phrases[text])
		}
	}
	return added, nil
}

// insert adds a phrase under its rarest word, so that ordinary stack frames seldom match it.
func (x *index) insert(p *phrase) {
	best, bestRarity := 0, -1
	for offset := range len(p.head) - gramSize + 1 {
		if r := rarity(p.head[offset : offset+gramSize]); r > bestRarity {
			best, bestRarity = offset, r
		}
	}
	word := binary.LittleEndian.Uint64(p.head[best:])
	bucket := &x.slots[slot(word)]
	if *bucket == 0 {
		*bucket = uint16(len(x.buckets))
		x.buckets = append(x.buckets, nil)
	}
	x.buckets[*bucket] = append(x.buckets[*bucket], gram{word, best, p})
}

// search replaces the contents of found with the phrases' places in text.
func (x *index) search(text []byte, found hits) {
	for id := range found {
		found[id] = found[id][:0]
	}
	for i := 0; i+gramSize <= len(text); i++ {
		word := binary.LittleEndian.Uint64(text[i : i+gramSize])
		if bucket := x.slots[slot(word)]; bucket != 0 {
			found.record(x.buckets[bucket], word, text, i)
		}
	}
}

func (found hits) record(candidates []gram, word uint64, text []byte, at int) {
	for _, g := range candidates {
		if start := at - g.offset; g.word == word && start >= 0 {
			if length, ok := g.phrase.match(text[start:]); ok {
				found[g.phrase.id] = append(found[g.phrase.id], span{start, start + length})
			}
		}
	}
}

// rarity counts the pairs of letters in word that do not occur in the most common parts of a Java log.
func rarity(word []byte) int {
	const common = "atorgapacheflinkkafkashadedorgapachekafkacommonclientsinternals" +
		"runtimejavabasejavalangexceptionconnectorinfo"
	rare := 0
	for i := range len(word) - 1 {
		if !strings.Contains(common, string(word[i:i+2])) {
			rare++
		}
	}
	return rare
}
