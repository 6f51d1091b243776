package explain

import (
	"bytes"
	"fmt"
	"strings"
)

// maxGap is how many letters and digits a * can stand for.
const maxGap = 160

// span is a range of text, from start up to end.
type span struct{ start, end int }

// phrase is a pattern over squeezed text, with no alternatives left in it.
type phrase struct {
	id int
	// head is the text before the first wildcard.
	head []byte
	tail []piece
}

// piece is a wildcard and the text that follows it.
type piece struct {
	wildcard byte
	text     []byte
}

// alternatives expands every {a|b} of a pattern.
func alternatives(pattern string) []string {
	before, rest, opened := strings.Cut(pattern, "{")
	choices, after, closed := strings.Cut(rest, "}")
	if !opened || !closed {
		return []string{pattern}
	}
	var all []string
	for choice := range strings.SplitSeq(choices, "|") {
		all = append(all, alternatives(before+choice+after)...)
	}
	return all
}

func parsePhrase(pattern string) (*phrase, error) {
	literal := func(text string) (squeezed []byte, rest string) {
		end := strings.IndexAny(text+"*", "*#")
		for _, c := range []byte(text[:end]) {
			if kept := squeezedBytes[c]; kept != 0 {
				squeezed = append(squeezed, kept)
			}
		}
		return squeezed, text[end:]
	}
	head, rest := literal(pattern)
	if len(head) < gramSize {
		return nil, fmt.Errorf("the phrase %q must start with %d or more letters or digits", pattern, gramSize)
	}
	p := &phrase{head: head}
	for rest != "" {
		next := piece{wildcard: rest[0]}
		next.text, rest = literal(rest[1:])
		p.tail = append(p.tail, next)
	}
	return p, nil
}

// match reports whether text starts with the phrase, and how long the match is.
// A * matches as little as it can and never backtracks, which limits the cost.
func (p *phrase) match(text []byte) (length int, ok bool) {
	rest, ok := bytes.CutPrefix(text, p.head)
	for _, next := range p.tail {
		if !ok {
			break
		}
		rest, ok = next.cut(rest)
	}
	return len(text) - len(rest), ok
}

func (p piece) cut(text []byte) (rest []byte, ok bool) {
	if p.wildcard == '#' {
		digits := countWhile(text, maxGap, isDigit)
		rest, ok = bytes.CutPrefix(text[digits:], p.text)
		return rest, ok && digits > 0
	}
	gap := bytes.Index(text[:min(len(text), maxGap+len(p.text))], p.text)
	if gap < 0 {
		return nil, false
	}
	return text[gap+len(p.text):], true
}
