package sqltext

import "strings"

// reader goes through the tokens of one statement. A copy of it keeps its own position.
type reader struct {
	sql  string
	rest []token
}

// newReader joins the tokens that are one name or string to Flink: the parts around a doubled quote, or around a $.
func newReader(sql string) reader {
	var all []token
	for next, err := range tokens(sql) {
		if err != nil {
			// A quote or a comment never ends. This token matches nothing, and is not the statement's end.
			all = append(all, token{text: "?", start: len(sql)})
			break
		}
		last := len(all) - 1
		if last >= 0 && continues(all[last], next) {
			all[last].text = sql[all[last].start:next.end()]
		} else {
			all = append(all, next)
		}
	}
	return reader{sql: sql, rest: all}
}

func continues(first, second token) bool {
	if first.end() != second.start {
		return false
	}
	if first.quote() != "" {
		return first.quote() == second.quote()
	}
	return first.isWord() && (second.isWord() || second.text == "$")
}

func (r *reader) atEnd() bool { return len(r.rest) == 0 }

// peek returns the next token, which is empty at the end.
func (r *reader) peek() token {
	if r.atEnd() {
		return token{}
	}
	return r.rest[0]
}

// next returns the next token and moves past it.
func (r *reader) next() token {
	next := r.peek()
	if !r.atEnd() {
		r.rest = r.rest[1:]
	}
	return next
}

// accept moves past a phrase if it comes next, in any letter case. Spaces separate the phrase's tokens.
func (r *reader) accept(phrase string) bool {
	ahead := *r
	for word := range strings.SplitSeq(phrase, " ") {
		if !ahead.next().is(word) {
			return false
		}
	}
	*r = ahead
	return true
}

// acceptAny accepts the first of the phrases that comes next and returns it, or returns "".
func (r *reader) acceptAny(phrases ...string) string {
	for _, phrase := range phrases {
		if r.accept(phrase) {
			return phrase
		}
	}
	return ""
}

// skipPastClosingParenthesis leaves the parentheses that the reader is in.
func (r *reader) skipPastClosingParenthesis() {
	for depth := 1; depth > 0 && !r.atEnd(); {
		depth += nesting(r.next())
	}
}
