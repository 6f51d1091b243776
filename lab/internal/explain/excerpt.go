package explain

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"flinklab/lab/internal/sqltext"
)

const (
	// surroundings is how many bytes around a match are masked too: a secret is recognised by the text before it.
	surroundings = 4000
	// Of a long line, this many bytes are shown from before the match, and this many in all.
	maxLead    = 170
	maxExcerpt = 420
	ellipsis   = "..."
)

var colours = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\x1b|\\u001[bB]|\\033|\\x1b|\^\[|␛)\[[0-9;]*[mK]|\[[0-9;]+m`)
})

// excerpt returns the line or lines of raw that hold a match, ready to be shown:
// on one line, without colours or secrets, and cut to a readable length.
func excerpt(raw []byte, at span) string {
	from := max(0, at.start-surroundings)
	from += bytes.LastIndexByte(raw[from:at.start], '\n') + 1
	to := min(len(raw), at.end+surroundings)
	if end := bytes.IndexByte(raw[at.end:to], '\n'); end >= 0 {
		to = at.end + end
	}
	// A nearby line may show a secret after its option's name, while the matching line has the secret alone.
	secrets := &sqltext.Secrets{Public: Mentions}
	nearby := raw[max(0, at.start-surroundings):min(len(raw), at.end+surroundings)]
	secrets.Learn(sqltext.ValuesIn(string(nearby))...)
	clean := func(text string) string { return cleanWith(secrets, text) }
	text := clean(string(raw[from:to]))
	// Cleaning moves the match, to about where the cleaned text before it ends.
	start := min(len(clean(string(raw[from:at.start]))), len(text))
	end := min(start+len(clean(string(raw[at.start:at.end]))), len(text))
	lead, match, rest := text[:start], text[start:end], text[end:]
	if i := strings.LastIndex(lead, `\n`); i >= 0 {
		lead = lead[i+2:]
	}
	rest, _, _ = strings.Cut(rest, `\n`)
	if len(lead) > maxLead && len(lead)+len(match)+len(rest) > maxExcerpt {
		lead = ellipsis + lead[len(lead)-maxLead:]
	}
	return shorten(strings.TrimSpace(lead + match + rest))
}

// clean masks secrets, drops colours and control characters, and puts one space between words.
func clean(text string) string { return cleanWith(nil, text) }

func cleanWith(secrets *sqltext.Secrets, text string) string {
	text = secrets.Mask(colours().ReplaceAllString(text, ""))
	isSeparator := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return strings.Join(strings.FieldsFunc(text, isSeparator), " ")
}

func shorten(text string) string {
	if len(text) > maxExcerpt {
		text = text[:maxExcerpt] + ellipsis
	}
	return strings.ToValidUTF8(text, "")
}
