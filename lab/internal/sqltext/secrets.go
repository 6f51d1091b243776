package sqltext

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"

	"flinklab/lab/internal/quote"
)

const (
	// A value is hidden everywhere if it has at least minWord bytes, or minMixed if it mixes letters and other
	// characters. Hiding a word such as "kafka" everywhere would damage the text, and reveal the word.
	minWord  = 8
	minMixed = 6
	// chunkLength is the size of the chunks by which a long value is remembered, so that a shortened one is found too.
	chunkLength = 64
)

// Fingerprint recognises a secret, and can be stored in its place.
type Fingerprint struct {
	// Hint is a short hash of the first bytes, which rules out most places at once.
	Hint   uint16 `json:"hint"`
	Length int    `json:"length"`
	Sum    uint64 `json:"sum"`
}

func fingerprint(text string) Fingerprint {
	sum := sha256.Sum256([]byte(text))
	return Fingerprint{hint(text), len(text), binary.BigEndian.Uint64(sum[:])}
}

func hint(text string) uint16 {
	var hash uint32
	for i := range minMixed {
		hash = (hash ^ uint32(text[i])) * 0x9e3779b1
	}
	return uint16(hash >> 16)
}

// Secrets masks as Mask does, and also hides the values that it has learnt wherever a text repeats them.
// It is safe for concurrent use. A nil *Secrets has learnt nothing.
type Secrets struct {
	// Public, if set, names texts that are known to everyone, and are hidden only where they are given as a value.
	Public func(string) bool

	mutex   sync.RWMutex
	known   map[Fingerprint]bool
	lengths map[uint16][]int
	hints   [1 << 16 / 64]uint64
}

// Learn remembers values, in each form that a program may print them in. It returns the fingerprints that are new.
func (s *Secrets) Learn(values ...string) []Fingerprint {
	var prints []Fingerprint
	for _, value := range values {
		for _, part := range partsOf(value) {
			if !isDistinctive(part) || (s.Public != nil && s.Public(part)) {
				continue
			}
			for _, form := range formsOf(part) {
				for at := 0; at < len(form) && len(form) >= minMixed; at += chunkLength {
					end := min(len(form), at+chunkLength)
					prints = append(prints, fingerprint(form[max(0, end-chunkLength):end]))
				}
			}
		}
	}
	return s.Add(prints...)
}

// Add remembers fingerprints, and returns those that are new.
func (s *Secrets) Add(prints ...Fingerprint) (added []Fingerprint) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.known == nil {
		s.known, s.lengths = map[Fingerprint]bool{}, map[uint16][]int{}
	}
	for _, p := range prints {
		if s.known[p] || p.Length < minMixed {
			continue
		}
		s.known[p] = true
		added = append(added, p)
		s.hints[p.Hint/64] |= 1 << (p.Hint % 64)
		if !slices.Contains(s.lengths[p.Hint], p.Length) {
			s.lengths[p.Hint] = append(s.lengths[p.Hint], p.Length)
		}
	}
	return added
}

// partsOf returns a value with and without its escapes, its lines, and parts such as the key in "id:key".
func partsOf(value string) []string {
	unescaped := strings.ReplaceAll(value, "''", "'")
	parts := []string{value, unescaped, unescapeJAAS(unescaped)}
	if decoded, err := url.PathUnescape(unescaped); err == nil {
		parts = append(parts, decoded)
	}
	for _, whole := range slices.Compact(slices.Clone(parts)) {
		for line := range strings.Lines(whole) {
			parts = append(parts, strings.TrimSpace(line))
		}
		if _, password, found := strings.Cut(whole, ":"); found && !strings.HasPrefix(password, "//") {
			parts = append(parts, password)
		}
		for part := range strings.FieldsFuncSeq(whole, func(r rune) bool { return !inName(r) }) {
			if looksRandom(part) {
				parts = append(parts, part)
			}
		}
	}
	slices.Sort(parts)
	return slices.Compact(parts)
}

func isDistinctive(value string) bool {
	if strings.Contains(value, Masked) || neverSecret().MatchString(value) {
		return false
	}
	mixed := strings.ContainsFunc(value, unicode.IsLetter) && span(value, unicode.IsLetter) < len(value)
	return len(value) >= minWord || (len(value) >= minMixed && mixed)
}

func formsOf(value string) []string {
	inJAAS := unquoted(quote.JAAS(value))
	return []string{
		value, strings.ToLower(value), strings.ToUpper(value), url.QueryEscape(value), url.PathEscape(value),
		unquoted(quote.SQL(value)), unquoted(quote.JSON(value)), quote.Properties(value),
		inJAAS, unquoted(quote.SQL(inJAAS)), quote.Properties(inJAAS),
		base64.RawStdEncoding.EncodeToString([]byte(value)),
	}
}

func unquoted(quoted string) string { return quoted[1 : len(quoted)-1] }

func unescapeJAAS(text string) string { return strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(text) }

// repeats adds the places where the finder's text holds a value that was learnt.
func (s *Secrets) repeats(f *finder) *finder {
	if s == nil {
		return f
	}
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	for at := 0; at+minMixed <= len(f.text) && len(s.known) > 0; at++ {
		h := hint(f.text[at:])
		if s.hints[h/64]&(1<<(h%64)) == 0 {
			continue
		}
		for _, length := range s.lengths[h] {
			if end := at + length; end <= len(f.text) && s.known[fingerprint(f.text[at:end])] {
				f.hide("", at, end)
			}
		}
	}
	return f
}

func inText(text string) *finder {
	f := &finder{text: text}
	f.freeText()
	return f
}

// Mask hides the secrets in a text of any kind.
func (s *Secrets) Mask(text string) string { return s.repeats(inText(text)).masked() }

// MaskRepeats hides only the values that were learnt.
func (s *Secrets) MaskRepeats(text string) string { return s.repeats(&finder{text: text}).masked() }

// MaskData is Mask for a record. It hides only logins, values that were learnt, and what is named like a password.
func (s *Secrets) MaskData(text string) string {
	f := &finder{text: text, data: true}
	f.freeText()
	return s.repeats(f).masked()
}

// MaskConfig is Mask for a file of settings, in which every line is an option. It drops the comments.
func (s *Secrets) MaskConfig(file, text string) string {
	return s.repeats(inConfig(file, text)).masked()
}
