package spec

import (
	"slices"
	"strings"

	"flinklab/lab/internal/problem"
)

// nameRule says which names are safe in every file and command that they end up in:
// ASCII letters, digits and a few marks.
type nameRule struct {
	what  string
	marks string
	// first holds the marks that may also start the name.
	first string
	most  int
}

func (r nameRule) check(name string) error {
	valid := name != "" && len(name) <= r.most && plain(name[:1], r.first) && plain(name, r.marks)
	if valid {
		return nil
	}
	return problem.Input("%q cannot be %s", clip(name), r.what).
		Try("Use up to %d ASCII letters, digits and any of %s, and start with a letter or digit.", r.most, strings.Join(strings.Split(r.marks, ""), " "))
}

func plain(text, marks string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		letterOrDigit := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !letterOrDigit && !strings.ContainsRune(marks, r)
	})
}

// CheckTopic refuses a name that is unsafe for a topic.
func CheckTopic(name string) error {
	return nameRule{what: "a topic's name", marks: "._-", first: "_", most: 249}.check(name)
}

// choose returns the known spelling of name, whatever its letter case.
func choose(what, name string, known []string) (string, error) {
	i := slices.IndexFunc(known, func(candidate string) bool { return strings.EqualFold(candidate, strings.TrimSpace(name)) })
	if i < 0 {
		return "", problem.Unknown(what, clip(name), known)
	}
	return known[i], nil
}

// pick gives a name its known spelling, or reports that it has none.
func (d *Document) pick(target *string, what string, known []string) {
	name, err := choose(what, *target, known)
	d.Report(target, err)
	if err == nil {
		*target = name
	}
}
