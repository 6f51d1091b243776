package spec

import (
	"strings"
	"unicode"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/yamldoc"
)

// NameRule says which names are safe in every file and command that they end up in:
// ASCII letters, digits and a few marks.
type NameRule struct {
	// What completes "x cannot be ...".
	What  string
	Marks string
	// First holds the marks that may also start the name.
	First string
	Most  int
}

// Check refuses a name that breaks the rule.
func (r NameRule) Check(name string) error {
	if name != "" && len(name) <= r.Most && plain(name[:1], r.First) && plain(name, r.Marks) {
		return nil
	}
	marks := strings.Join(strings.Split(r.Marks, ""), " ")
	return problem.Input("%q cannot be %s", yamldoc.Clip(name), r.What).
		Try("Use up to %d ASCII letters, digits and any of %s, and start with a letter or digit.", r.Most, marks)
}

func plain(text, marks string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		letterOrDigit := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !letterOrDigit && !strings.ContainsRune(marks, r)
	})
}

// CheckTopic refuses a name that is unsafe for a topic.
func CheckTopic(name string) error {
	return NameRule{What: "a topic's name", Marks: "._-", First: "_", Most: 249}.Check(name)
}

// HasControl reports whether text holds a line break or another control character.
func HasControl(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) })
}

// MaxPartitions keeps a slip of the finger from exhausting a lab's small broker.
const MaxPartitions = 1000
