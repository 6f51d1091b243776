package sqltext

import (
	"regexp"
	"strings"
)

// longestName limits the search backwards from = or : for a name, so that masking takes linear time.
const longestName = 256

// phrase is a pattern of text that holds a value, and usually the name of its option.
type phrase struct {
	// marker is in every match. A text without it is not searched, because the regular expression is slow.
	marker  string
	pattern func() *regexp.Regexp
	// always says that the value is a secret whatever its name.
	always bool
}

const (
	cookie  = `[\w.-]+=(?:"[^\s",;]+"|[^\s;"'\\]*)`
	xmlText = `(?P<value><!\[CDATA\[(?s:.*?)(?:\]\]>|\z)|[^<]*[^<\s][^<]*)`
)

var phrases = []phrase{
	{"PRIVATE KEY", lazy(`(?s)-----BEGIN [A-Z ]*(?P<name>PRIVATE KEY)-----(?P<value>.+?)(?:-----END|\z)`), true},
	{"earer ", lazy(`\b(?P<name>[Bb]earer) (?P<value>[\w.~+/=-]*\d[\w.~+/=-]*|[\w.~+/=-]{20,})`), true},
	{"Basic ", lazy(`(?i)(?P<name>authorization)\W{1,6}Basic (?P<value>[\w+/=]+)`), true},
	{"jdbc:oracle:", lazy(`jdbc:(?P<name>oracle):\w+:(?P<value>[^\s'@]\S*)@`), true},
	{"@tcp(", lazy(`(?P<value>[\w.-]+:\S*)@(?P<name>tcp)\(`), true}, // Go's address of a MySQL server
	{"@unix(", lazy(`(?P<value>[\w.-]+:\S*)@(?P<name>unix)\(`), true},
	{"curl ", lazy(`\s(?P<name>-[a-zA-Z]*?[uU] *|--(?:proxy-)?user[ =]+)` +
		`(?P<value>'[^'\n]*:[^'\n]*'|"[^"\n]*:[^"\n]*"|[^\s:]+:\S+)`), true},
	{"ookie", lazy(`\b(?P<name>[Cc]ookie)\\?["']?[ \t]*[:=][ \t]*\[?\\?["']?` +
		`(?P<value>` + cookie + `(?:; ?` + cookie + `)*)`), true},
	{"</name>", lazy(`<name>\s*(?P<name>[^<\s]+)\s*</name>(?:\s|\\[nrt])*<value>` + xmlText), false}, // Hadoop
	{"configuration property: ", lazy(`configuration property: (?P<name>[^\s,]+), (?P<value>[^\r\n]*)`), false},
	{"' for key '", lazy(`value '(?P<value>.*?)' for key '(?P<name>[^']+)'`), false},
	{"Invalid value ", lazy(`Invalid value (?P<value>.*?) for configuration (?P<name>[\w.-]+)`), false},
	{"\t", lazy(`(?m)^(?:option:)?(?P<name>[a-z][\w-]*(?:\.[\w-]+)+)\t(?P<value>[^\t\r\n]+)$`), false}, // a row of SET
}

var (
	xmlElement   = lazy(`<([\w.:-]+)(?:\s[^<>]*)?>` + xmlText + `</`)
	secretFlag   = lazy(`(?:^|\s)--?([\w.-]+)[ \t]+("[^"\n]*"|'[^'\n]*'|[^\s-]\S*)`)
	bareSet      = lazy(`(?i)(?:^|;)\s*SET\s+([\w.-]+)\s*=[ \t]*([^\s';][^;\n]*)`)
	hintStart    = lazy(`(?i)\bOPTIONS\s*\(`)
	hintOption   = lazy("^\\s*,?\\s*['`]?([\\w.-]+)['`]?\\s*=\\s*'((?:[^']|'')*)'")
	beforeValue  = lazy(`^(?:\s|\\[nrt]|--[^\n]*\n|/\*(?s:.*?)\*/)*(?:[Uu]&|[NnEeXx]|_\w+)?['"` + "`]")
	bareValueEnd = lazy(`[\s'"]|[&;,][A-Za-z_][\w.-]*=`)
	nestedString = lazy(`^''(?:[\pL\d_*]|\$\{)`)
	moreOfString = lazy(`^'[ \t\r]*\n\s*'(?:[^']|'')*'\s*[,)']`)
)

// freeText searches text of any kind.
func (f *finder) freeText() {
	// Two searches for one byte are much faster than one search for either.
	for at, equals, colon := 0, -1, -1; at < len(f.text); {
		if equals < at {
			equals = f.next('=', at)
		}
		if colon < at {
			colon = f.next(':', at)
		}
		at = min(equals, colon)
		if at == len(f.text) {
			break
		}
		if strings.HasPrefix(f.text[at:], "://") {
			at = max(f.url(at), at+1)
		} else {
			at = max(f.assignment(at), at+1)
		}
	}
	f.phrases()
	f.elements()
	if strings.Contains(f.text, "--") {
		for _, m := range secretFlag().FindAllStringSubmatchIndex(f.text, -1) {
			if name := f.text[m[2]:m[3]]; IsSecretName(name) {
				f.hide(name, m[4], m[5])
			}
		}
	}
	if !f.data {
		f.bareNames()
		f.optionLists(nil)
	}
}

// next returns the offset of the next such character, or the length of the text.
func (f *finder) next(sign byte, from int) int {
	if i := strings.IndexByte(f.text[from:], sign); i >= 0 {
		return from + i
	}
	return len(f.text)
}

func (f *finder) phrases() {
	for _, p := range phrases {
		if !strings.Contains(f.text, p.marker) || (f.data && !p.always) {
			continue
		}
		pattern := p.pattern()
		n, v := 2*pattern.SubexpIndex("name"), 2*pattern.SubexpIndex("value")
		for _, m := range pattern.FindAllStringSubmatchIndex(f.text, -1) {
			name := f.text[m[n]:m[n+1]]
			if p.always {
				f.hide(name, m[v], m[v+1])
			} else {
				f.option(name, m[v], m[v+1])
			}
		}
	}
}

// elements hides the text of each XML element that is named like a password.
func (f *finder) elements() {
	if !strings.Contains(f.text, "</") {
		return
	}
	for _, m := range xmlElement().FindAllStringSubmatchIndex(f.text, -1) {
		if name := f.text[m[2]:m[3]]; IsSecretName(name) {
			f.hide(name, m[4], m[5])
		}
	}
}

// bareNames finds the two places where SQL takes an option's name without quotes: SET, and a hint.
func (f *finder) bareNames() {
	if strings.Contains(f.text, "SET") || strings.Contains(f.text, "set ") {
		for _, m := range bareSet().FindAllStringSubmatchIndex(f.text, -1) {
			f.option(f.text[m[2]:m[3]], m[4], m[5])
		}
	}
	if !strings.Contains(f.text, "/*+") {
		return
	}
	for _, start := range hintStart().FindAllStringIndex(f.text, -1) {
		for at := start[1]; ; {
			m := hintOption().FindStringSubmatchIndex(f.text[at:])
			if m == nil {
				break
			}
			f.option(f.text[at+m[2]:at+m[3]], at+m[4], at+m[5])
			at += m[1]
		}
	}
}

// pair is a name and the start of a value, with = or : between them.
type pair struct {
	name string
	// nameQuote and valueQuote are 0 where there is none.
	nameQuote, valueQuote byte
	equals, spaced        bool
	// startsLine says that the name is the first thing on its line, and afterTab that a tab is before it.
	startsLine, afterTab bool
}

// isProse reports whether the pair looks like part of a sentence, or like a comparison in SQL.
func (p pair) isProse() bool {
	return p.valueQuote == 0 && !p.startsLine && (!p.equals || p.spaced && p.nameQuote == 0)
}

// isSecret decides by the name.
func (p pair) isSecret() bool {
	if IsSecretName(p.name) && (p.equals || !isClass(p.name)) {
		return true
	}
	// A broker's JAAS entry lists passwords as user_NAME="...".
	return strings.HasPrefix(p.name, "user_") && p.equals && !p.spaced && p.valueQuote != 0 && p.valueQuote != '\''
}

func (p pair) isOption() bool {
	switch {
	case !p.equals:
		return p.nameQuote == '"' && p.valueQuote != 0 && isOptionName(p.name) // JSON
	case p.nameQuote == '\'':
		return true
	}
	return isOptionName(p.name) && (!p.spaced || p.startsLine && p.afterTab) // Kafka logs its settings after a tab
}

// assignment looks at the name before the = or : at sign, and returns where the search goes on.
func (f *finder) assignment(sign int) int {
	name, start, quote := f.nameBefore(sign)
	if name == "" {
		return sign
	}
	if quote == '\'' && endsWithWord(f.text[:start], "x") { // a binary key of a map, as in {x'01'=1}
		return sign
	}
	at := sign + 1 + span(f.text[sign+1:], isBlank)
	before := f.text[max(0, start-longestName):start]
	p := pair{
		name: name, nameQuote: quote, valueQuote: quoteAt(f.text[at:]),
		equals: f.text[sign] == '=', spaced: at > sign+1,
		startsLine: opensLine(before), afterTab: strings.HasSuffix(before, "\t"),
	}
	if quote != 0 && p.equals && !f.data {
		if lead := beforeValue().FindString(f.text[at:min(len(f.text), at+longestName)]); lead != "" {
			from, to := f.quotedValue(at + len(lead) - 1)
			f.option(name, from, to)
			return to + 1
		}
	}
	isJAAS := strings.HasSuffix(name, "jaas.config")
	switch {
	case p.isProse():
	case p.isSecret():
		from, to := f.valueAt(at, p.startsLine)
		if value := f.text[from:to]; value != "null" && value != "[hidden]" {
			f.hide(name, from, to)
		}
		return to
	case f.data:
	case isJAAS && p.valueQuote == 0:
		to := at + jaasLength(f.text[at:])
		f.jaas(at, to)
		return to
	case isJAAS || p.isOption():
		from, to := f.valueAt(at, p.startsLine)
		f.option(strings.TrimPrefix(name, "-D"), from, to)
		return to
	}
	return sign
}

func quoteAt(rest string) byte {
	if strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, `\"`) || strings.HasPrefix(rest, "'") {
		return rest[0]
	}
	return 0
}

// nameBefore returns the name that ends before sign, where it starts, and the quote around it if there is one.
func (f *finder) nameBefore(sign int) (name string, start int, quote byte) {
	floor := max(0, sign-longestName)
	lead := strings.TrimRight(f.text[floor:sign], " \t")
	if trimmed := strings.TrimRight(lead, " \t\r\n"); strings.HasSuffix(trimmed, "'") {
		lead = trimmed
	}
	if lead != "" && strings.IndexByte("'\"`", lead[len(lead)-1]) >= 0 {
		quote, lead = lead[len(lead)-1], strings.TrimRight(lead, "'\"`\\")
		if open := strings.LastIndexByte(lead, quote); open >= 0 {
			name = strings.TrimSpace(lead[open+1:])
			if span(name, inWord) > 0 && !strings.ContainsAny(name, "=,()\n") {
				return name, floor + open, quote
			}
		}
		return "", 0, 0
	}
	rest := strings.TrimRightFunc(lead, inName)
	return lead[len(rest):], floor + len(rest), 0
}

// valueAt returns the value that starts at an offset, without its quotes.
func (f *finder) valueAt(at int, wholeLine bool) (from, to int) {
	value := f.text[at:]
	switch {
	case quoteAt(value) != 0:
		return f.quotedValue(at)
	case wholeLine:
		return at, at + lineLength(value)
	}
	if end := bareValueEnd().FindStringIndex(value); end != nil {
		value = value[:end[0]]
	}
	if !strings.HasPrefix(value, "[") && !strings.HasPrefix(value, "${") {
		value = strings.TrimRight(value, ",;)]}")
	}
	return at, at + len(value)
}

// quotedValue returns the inside of the quotes that open at an offset. If they never close, it ends with the line.
func (f *finder) quotedValue(at int) (from, to int) {
	switch rest := f.text[at:]; {
	case rest[0] == '"':
		return at + 1, at + 1 + doubleQuoted(rest[1:], 0)
	case rest[0] == '\\':
		return at + 2, at + 2 + doubleQuoted(rest[2:], 1)
	case rest[0] == '`':
		return at + 1, at + 1 + span(rest[1:], func(r rune) bool { return r != '`' && r != '\n' })
	case nestedString().MatchString(rest) && enclosed(rest, "''", "''") > 0:
		return at + 2, at + enclosed(rest, "''", "''") - 2 // single quotes inside a SQL string
	}
	to = at + 1 + singleQuoted(f.text[at+1:])
	for moreOfString().MatchString(f.text[to:]) { // SQL joins strings that have only a line break between them
		to += 1 + strings.IndexByte(f.text[to+1:], '\'')
		to += 1 + singleQuoted(f.text[to+1:])
	}
	return at + 1, to
}

// isOptionName reports whether a name looks like s3.secret-key, and not like a column or a field in a log.
func isOptionName(name string) bool {
	if property, ok := strings.CutPrefix(name, "-D"); ok {
		return property != ""
	}
	if flag, ok := strings.CutPrefix(name, "--"); ok {
		return flag != "" && !strings.HasPrefix(flag, "add-") // Java's --add-opens
	}
	return 'a' <= name[0] && name[0] <= 'z' && (strings.Contains(name, "-") || strings.Count(name, ".") > 1)
}

// isClass reports whether a name is a Java class. The exception org.example.InvalidToken is no secret's name.
func isClass(name string) bool {
	dot := strings.LastIndexByte(name, '.')
	last := name[dot+1:]
	return dot > 0 && last != "" && 'A' <= last[0] && last[0] <= 'Z' && last != strings.ToUpper(last)
}

// opensLine reports whether what follows lead is the first thing on its line.
func opensLine(lead string) bool {
	lead = strings.TrimRight(strings.TrimSuffix(lead, "export "), " \t-#")
	return lead == "" || strings.HasSuffix(lead, "\n")
}

func isBlank(r rune) bool { return r == ' ' || r == '\t' }
