package explain

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
)

// What a sign can mean for its entry.
const (
	proof   = "proof"   // this is the cause
	symptom = "symptom" // this may be the cause
	hint    = "hint"    // if it may be the cause, it is now likelier
	against = "against" // this is not the cause, unless another sign proves it
)

// How far, in letters and digits, Near and Unless look on either side.
const (
	defaultDistance = 2500 // about 25 stack frames
	maxDistance     = 8000
)

// Sign is text in a log that speaks for or against a cause. Its phrases are matched by
// their letters, digits, hyphens and square brackets alone, in upper or lower case. In a
// phrase, * is any short text, # is a number, and {a|b} is either a or b.
type Sign struct {
	// Text holds the phrases, of which the log must have one.
	Text []string `yaml:"text"`
	// Near, if it is not empty, holds phrases of which one must be close by.
	Near []string `yaml:"near"`
	// Unless holds phrases of which none may be close by.
	Unless []string `yaml:"unless"`
	// Within is what "close by" means, in letters and digits.
	Within int `yaml:"within"`
	// Means is proof (the default), symptom, hint or against.
	Means string `yaml:"means"`

	text, near, unless []*phrase
}

func (s *Sign) compile(into *index) error {
	s.Means = cmp.Or(s.Means, proof)
	s.Within = cmp.Or(s.Within, defaultDistance)
	switch {
	case !slices.Contains([]string{proof, symptom, hint, against}, s.Means):
		return fmt.Errorf("a sign means proof, symptom, hint or against, not %q", s.Means)
	case s.Within < 0 || s.Within > maxDistance:
		return fmt.Errorf("within must be 1 to %d", maxDistance)
	case len(s.Text) == 0:
		return errors.New("a sign needs a text")
	}
	var errs [3]error
	s.text, errs[0] = into.add(s.Text)
	s.near, errs[1] = into.add(s.Near)
	s.unless, errs[2] = into.add(s.Unless)
	return errors.Join(errs[:]...)
}

// first returns the earliest place where the sign holds, of those that start inside limits.
func (s *Sign) first(found hits, limits span) (first span, ok bool) {
	for _, p := range s.text {
		for _, at := range found[p.id] {
			if at.start >= limits.end || ok && at.start >= first.start {
				break
			}
			if at.start >= limits.start && s.holds(found, at) {
				first, ok = at, true
			}
		}
	}
	return first, ok
}

func (s *Sign) holds(found hits, at span) bool {
	around := span{at.start - s.Within, at.end + s.Within}
	occurs := func(p *phrase) bool {
		places := found[p.id]
		i := sort.Search(len(places), func(i int) bool { return places[i].end > around.start })
		return i < len(places) && places[i].start < around.end
	}
	return (len(s.near) == 0 || slices.ContainsFunc(s.near, occurs)) && !slices.ContainsFunc(s.unless, occurs)
}
