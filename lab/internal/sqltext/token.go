// Package sqltext handles Flink SQL as text: it splits scripts, tells what a statement does,
// fills in placeholders and hides secrets. It knows only as much of the grammar as that takes.
package sqltext

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"flinklab/lab/internal/problem"
)

// token is a word, a quoted text, a placeholder or one other character.
type token struct {
	text  string
	start int
	line  int
}

func (t token) end() int { return t.start + len(t.text) }

func (t token) is(word string) bool { return strings.EqualFold(t.text, word) }

// isWord reports whether the token is a keyword, a number or a name without quotes.
func (t token) isWord() bool {
	first, _ := utf8.DecodeRuneInString(t.text)
	return inWord(first)
}

func (t token) isString() bool { return t.quote() == "'" }

func (t token) isIdentifier() bool { return t.isWord() || t.quote() == "`" || t.quote() == `"` }

// quote returns the quote character around the token, or "".
func (t token) quote() string {
	if t.text != "" && strings.ContainsAny(t.text[:1], "'`\"") {
		return t.text[:1]
	}
	return ""
}

// value returns the token's text without its quotes.
func (t token) value() string {
	mark := t.quote()
	if mark == "" {
		return t.text
	}
	return strings.ReplaceAll(unquoted(t.text), mark+mark, mark)
}

// tokens yields all of sql but its spaces and comments. A hint is code, not a comment.
func tokens(sql string) iter.Seq2[token, error] {
	return func(yield func(token, error) bool) {
		for start, line := 0, 1; start < len(sql); {
			length, isCode := measure(sql[start:])
			if length < 0 {
				yield(token{}, &Error{line, unterminated(sql[start])})
				return
			}
			text := sql[start : start+length]
			if isCode && !yield(token{text: text, start: start, line: line}, nil) {
				return
			}
			start += length
			line += strings.Count(text, "\n")
		}
	}
}

// measure returns the length of what rest begins with, or -1 if that never ends.
func measure(rest string) (length int, isCode bool) {
	first, width := utf8.DecodeRuneInString(rest)
	switch {
	case unicode.IsSpace(first):
		return width, false
	case strings.HasPrefix(rest, "--"):
		return lineLength(rest), false
	case strings.HasPrefix(rest, "/*") && !strings.HasPrefix(rest, "/*+"):
		return enclosed(rest, "/*", "*/"), false
	case first == '\'' || first == '`' || first == '"':
		// A doubled quote is read as two quoted texts side by side. Together they cover the same characters.
		return enclosed(rest, rest[:1], rest[:1]), true
	case strings.HasPrefix(rest, "${"):
		if end := 2 + span(rest[2:], inName); strings.HasPrefix(rest[end:], "}") {
			return end + 1, true
		}
	case inWord(first):
		return span(rest, inWord), true
	}
	return width, true
}

func enclosed(rest, opening, closing string) int {
	inside := strings.Index(rest[len(opening):], closing)
	if inside < 0 {
		return -1
	}
	return len(opening) + inside + len(closing)
}

func span(text string, belongs func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, belongs))
}

func inWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func inName(r rune) bool { return inWord(r) || r == '.' || r == '-' }

func unterminated(opening byte) error {
	switch opening {
	case '/':
		return problem.Input("this comment never ends").Try("Close it with */.")
	case '\'':
		return problem.Input("this string never ends").
			Try("Close it with ', and write a quote inside a string as ''.")
	default:
		return problem.Input("this quoted name never ends").Try("Close it with %c.", opening)
	}
}
