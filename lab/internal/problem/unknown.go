package problem

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxListed is how many known names are still worth printing.
const maxListed = 16

// Unknown reports a name that is not among the known ones, and offers the nearest.
func Unknown(what, name string, known []string) *Problem {
	p := Input("unknown %s %q", what, name)
	if nearest, ok := Nearest(name, known); ok {
		return p.Try("Did you mean %q?", nearest)
	}
	if len(known) > 0 && len(known) <= maxListed {
		return p.Try("Choose one of: %s.", strings.Join(known, ", "))
	}
	return p
}

// Nearest returns the known name that name is most likely a slip for.
func Nearest(name string, known []string) (nearest string, ok bool) {
	name = strings.ToLower(name)
	best := max(2, len(name)/3) + 1
	for _, candidate := range known {
		if len(name) > 2*len(candidate)+best {
			continue
		}
		if distance := levenshtein.ComputeDistance(name, strings.ToLower(candidate)); distance < best {
			nearest, best, ok = candidate, distance, true
		}
	}
	return nearest, ok
}
