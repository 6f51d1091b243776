package problem

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// maxListed is how many known names are still worth printing.
const maxListed = 16

// Unknown reports a name that is not among the known ones, and offers the nearest.
func Unknown(what, name string, known []string) *Problem {
	return Input("unknown %s %q", what, name).Try("%s", Suggest(name, known))
}

// Suggest returns the next step for an unknown name: the nearest known one, or all if they are few, or "".
func Suggest(name string, known []string) string {
	if nearest, ok := nearestTo(name, known); ok {
		return fmt.Sprintf("Did you mean %q?", nearest)
	}
	if len(known) > 0 && len(known) <= maxListed {
		return fmt.Sprintf("Choose one of: %s.", strings.Join(known, ", "))
	}
	return ""
}

// nearestTo returns the known name that name is most likely a typo of. The two must have a letter in common.
func nearestTo(name string, known []string) (nearest string, ok bool) {
	name = strings.ToLower(name)
	length := utf8.RuneCountInString(name)
	best := max(2, length/3) + 1
	for _, candidate := range known {
		if length > 2*len(candidate)+best {
			continue
		}
		distance := levenshtein.ComputeDistance(name, strings.ToLower(candidate))
		if distance < best && distance < max(length, utf8.RuneCountInString(candidate)) {
			nearest, best, ok = candidate, distance, true
		}
	}
	return nearest, ok
}
