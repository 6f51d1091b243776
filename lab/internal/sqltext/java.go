package sqltext

import (
	"strings"
	"unicode"
)

var (
	// jaasSyntax matches what stands between the options: an entry's name, a module's class, its flag, punctuation.
	jaasSyntax = lazy(`^(?:[\s;{}]|\\\r?\n|\\[nrt]|\w+\s*\{|(?:[a-z]\w*\.)+[A-Z][\w$]*\b|\w*LoginModule\b|` +
		`(?i:required|requisite|sufficient|optional)\b)+`)
	jaasName   = lazy(`^(?:\\?")?([^\s="\\;]+)(?:\\?")?\s*=[ \t]*`)
	jaasEnd    = lazy(`["\w];(?:[\s,"'}]|$)|[\r\n]|^null\b|^\[hidden\]|^\*+`)
	jaasString = lazy(`^(?:[^"\\\n]|\\.)*`)
	javaFlag   = lazy(`(?:"[^"]*"|'[^']*'|\S)+`)
	// plainFlag matches the flags of the JVM that take no free text.
	plainFlag = lazy(`^(?:--add-(?:opens|exports|modules)\S*|-X[\w:+=./*,%@-]+|` +
		`-verbose\S*|-server|-ea|-D[\w.-]+|[\w./]+=ALL-UNNAMED)$`)
)

// jaas searches a JAAS configuration. It may well be malformed, so what is not understood is hidden.
func (f *finder) jaas(from, to int) {
	if isHarmless("", "", f.text[from:to]) {
		return
	}
	part := finder{text: f.text[:to]}
	for at := from; at < to; {
		at += len(jaasSyntax().FindString(part.text[at:]))
		if at == to {
			break
		}
		name, quoted := "jaas", false
		if m := jaasName().FindStringSubmatch(part.text[at:]); m != nil {
			name, at = m[1], at+len(m[0])
			quoted = at < to && (strings.IndexByte(`"'`, part.text[at]) >= 0 || strings.HasPrefix(part.text[at:], `\"`))
		}
		if !quoted {
			end := at + span(part.text[at:], func(r rune) bool { return !unicode.IsSpace(r) })
			f.option(name, at, at+len(strings.TrimRight(part.text[at:end], ";")))
			at = end
			continue
		}
		start, end := part.quotedValue(at)
		escapedOnce := from == 0 || f.text[from-1] == '\''
		if escapedOnce && part.text[at] == '"' {
			end = start + len(jaasString().FindString(part.text[start:]))
		}
		f.option(name, start, end)
		at = min(to, end+start-at)
	}
}

// jaasLength returns how much of the rest of a line is a JAAS entry.
func jaasLength(rest string) int {
	if end := jaasEnd().FindStringIndex(rest); end != nil {
		return end[0] + len(strings.TrimRight(rest[end[0]:end[1]], " \t\r\n,\"'}"))
	}
	return len(rest)
}

func (f *finder) javaFlags(from, to int) {
	for _, m := range javaFlag().FindAllStringIndex(f.text[from:to], -1) {
		flag := f.text[from+m[0] : from+m[1]]
		name, _, hasValue := strings.Cut(flag, "=")
		switch {
		case plainFlag().MatchString(flag):
		case hasValue && strings.HasPrefix(name, "-") && sectionOf(strings.TrimPrefix(name, "-D")) != "java":
			f.option(strings.TrimPrefix(name, "-D"), from+m[0]+len(name)+1, from+m[1])
		default:
			f.hide("java.flag", from+m[0], from+m[1])
		}
	}
}
