package sqltext

import "strings"

// mistyped is the name of a secret that is in a list of options, but not in a well-formed 'key' = 'value'.
const mistyped = "mistyped"

const (
	quotes       = "'\"`‘’“”"
	anyQuote     = "[" + quotes + "]"
	gap          = `(?:\s|\\[nrt]|--[^\n]*\n|/\*(?:[^/]|/[^*])*?\*/)`
	listName     = anyQuote + `?([\w.*#$-]+)` + anyQuote + `?`
	nextPair     = `(?:` + anyQuote + `[\w.-]+` + anyQuote + `\s*=|\$\{kafka\})`
	malformedEnd = `,` + gap + `*` + nextPair + `|\)(?:\s|;|\*/|\z)|\z`
)

var (
	listOpening = lazy(`^` + gap + `*(?:` + anyQuote + `\w|\$\{)`)
	listFiller  = lazy(`^(?:` + gap + `|,|\$\{[\w.-]+\})*`)
	// listPair lets the quotes and the = be wrong, as long as it is clear what the name and the value are.
	listPair = lazy(`^` + listName + `(?:` + gap + `*[=:]` + gap + `*|\s+)(?:[Uu]&|[NnEeXx]|_\w+)?` +
		`(?:'((?:[^']|''|'[ \t\r]*\n\s*')*)'|"([^"]*)"|[‘’“”]([^` + quotes + `]*)` + anyQuote + `)` +
		`()(?:` + gap + `*(?:[,);]|\z)|` + gap + `+` + nextPair + `)`)
	malformedName      = lazy(`^` + listName + `\s*(=)?`)
	malformedEndInSQL  = lazy(malformedEnd)
	malformedEndInText = lazy(malformedEnd + `|\n\s*[^\s,=)$` + quotes + `]`)
	quotedSet          = lazy(`(?i)^\s*SET\s+` + anyQuote)
)

// optionLists searches each WITH (...), OPTIONS (...) and SET (...), where a typo can leave a secret outside any pair.
// In SQL, isCode tells where a list can open. It is nil for other text, in which a list must open with a name.
func (f *finder) optionLists(isCode func(at int) bool) {
	end := malformedEndInText
	if isCode != nil {
		end = malformedEndInSQL
		if quotedSet().MatchString(f.text) {
			f.optionList(strings.IndexAny(f.text, quotes), end().FindStringIndex)
		}
	}
	for at := 0; ; {
		next := strings.IndexByte(f.text[at:], '(')
		if next < 0 {
			return
		}
		lead := strings.TrimRight(f.text[at:at+next], " \t\r\n")
		at += next + 1
		alwaysOpensList := endsWithWord(lead, "WITH") || endsWithWord(lead, "OPTIONS")
		mayOpenList := alwaysOpensList || endsWithWord(lead, "SET")
		if !mayOpenList || (isCode != nil && !isCode(at-1)) {
			continue
		}
		if (alwaysOpensList && isCode != nil) || listOpening().MatchString(f.text[at:]) {
			at = f.optionList(at, end().FindStringIndex)
		}
	}
}

func endsWithWord(text, word string) bool {
	start := len(text) - len(word)
	return start >= 0 && strings.EqualFold(text[start:], word) && (start == 0 || !inName(rune(text[start-1])))
}

// optionList searches the list that begins at an offset, and returns its end.
func (f *finder) optionList(at int, findEnd func(string) []int) int {
	for {
		at += len(listFiller().FindString(f.text[at:]))
		rest := f.text[at:]
		if rest == "" || rest[0] == ')' || rest[0] == ';' {
			return at
		}
		if m := listPair().FindStringSubmatchIndex(rest); m != nil {
			// Only one of the three kinds of value has matched. The others are at -1.
			f.option(rest[m[2]:m[3]], at+max(m[4], m[6], m[8]), at+max(m[5], m[7], m[9]))
			at += m[10]
			continue
		}
		end := at + findEnd(rest)[0]
		f.hideMalformed(at, end)
		at = end
		if !strings.HasPrefix(f.text[at:], ",") {
			return at
		}
	}
}

// hideMalformed hides a part of a list that is not a pair. It keeps the option's name and the quotes,
// so that the reader can still see the typo.
func (f *finder) hideMalformed(from, to int) {
	m := malformedName().FindStringSubmatch(f.text[from:to])
	if m != nil && (m[2] != "" || sectionOf(m[1]) != "" || IsSecretName(m[1])) {
		from += len(m[0])
	}
	isQuote := func(r rune) bool { return strings.ContainsRune(quotes, r) }
	for from < to {
		from += span(f.text[from:to], func(r rune) bool { return isQuote(r) || strings.ContainsRune(" \t\r\n,=\\", r) })
		length := span(f.text[from:to], func(r rune) bool { return !isQuote(r) && r != '\n' })
		if part := strings.TrimRight(f.text[from:from+length], " \t\r\\"); part != "..." {
			f.hide(mistyped, from, from+len(part))
		}
		from += length
	}
}
