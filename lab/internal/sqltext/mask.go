package sqltext

import (
	"cmp"
	"slices"
	"strings"
)

// Masked is what Mask puts in the place of a secret.
const Masked = "******"

// Mask hides secrets in any text, such as SQL, an error or a log: the value of each option
// that harmless.txt does not list, the login of each URL, and whatever is named like a password.
func Mask(text string) string { return (*Secrets)(nil).Mask(text) }

// secret is a part of a text to hide, with the name of its option.
type secret struct {
	from, to int
	name     string
}

// finder collects the secrets of one text. Its methods take and return offsets in that text.
type finder struct {
	text string
	// data says that the text is a record, so nothing in it is treated as an option.
	data  bool
	found []secret
}

func (f *finder) hide(name string, from, to int) {
	if from < to {
		f.found = append(f.found, secret{from, to, name})
	}
}

// option hides what is not known to be harmless of an option's value.
func (f *finder) option(name string, from, to int) {
	switch section := sectionOf(name); section {
	case "text":
		f.within(from, to, (*finder).freeText)
	case "address":
		f.address(name, from, to)
	case "jaas":
		f.jaas(from, to)
	case "java":
		f.javaFlags(from, to)
	default:
		if !isHarmless(section, name, f.text[from:to]) {
			f.hide(name, from, to)
		}
	}
}

// within searches a part of the text as if it were the whole.
func (f *finder) within(from, to int, search func(*finder)) {
	part := finder{text: f.text[from:to], data: true}
	search(&part)
	for _, s := range part.found {
		f.hide(s.name, from+s.from, from+s.to)
	}
}

// secrets returns what was found, in order and with no overlap. Placeholders are no secrets, and are cut out.
func (f *finder) secrets() []secret {
	slices.SortStableFunc(f.found, func(a, b secret) int { return cmp.Compare(a.from, b.from) })
	var merged []secret
	for _, s := range f.found {
		if last := len(merged) - 1; last >= 0 && s.from < merged[last].to {
			merged[last].to = max(merged[last].to, s.to)
		} else {
			merged = append(merged, s)
		}
	}
	if len(merged) == 0 || !strings.Contains(f.text, "${"+SecretPrefix) {
		return merged
	}
	rest := finder{}
	places := placeholder().FindAllStringIndex(f.text, -1)
	for _, s := range merged {
		for ; len(places) > 0 && places[0][0] < s.to; places = places[1:] {
			rest.hide(s.name, s.from, places[0][0])
			s.from = max(s.from, places[0][1])
			if s.from > s.to {
				break
			}
		}
		rest.hide(s.name, s.from, s.to)
	}
	return rest.found
}

// replace returns the text with each secret replaced.
func (f *finder) replace(with func(secret) string) string {
	if len(f.found) == 0 {
		return f.text
	}
	var out strings.Builder
	copied := 0
	for _, s := range f.secrets() {
		out.WriteString(f.text[copied:s.from])
		out.WriteString(with(s))
		copied = s.to
	}
	return out.String() + f.text[copied:]
}

func (f *finder) masked() string { return f.replace(func(secret) string { return Masked }) }
