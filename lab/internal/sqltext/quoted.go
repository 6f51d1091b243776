package sqltext

import "strings"

// doubleQuoted returns the length of a value whose opening quote had that many
// backslashes. JAAS inside properties or JSON is escaped twice, so the value ends
// only at a quote with the same number of backslashes before it, modulo four.
func doubleQuoted(rest string, opening int) int {
	backslashes := 0
	for i := range len(rest) {
		switch {
		case rest[i] == '\\':
			backslashes++
			continue
		case rest[i] == '\n' || rest[i] == '\r':
			return i
		case rest[i] == '"' && backslashes%4 == opening:
			return i - opening
		}
		backslashes = 0
	}
	return len(rest)
}

// singleQuoted returns the length of a value in which a quote is written as SQL or a shell has it.
func singleQuoted(rest string) int {
	for i := 0; i < len(rest); i++ {
		switch {
		case strings.HasPrefix(rest[i:], `'\''`):
			i += 3
		case strings.HasPrefix(rest[i:], "''"):
			i++
		case rest[i] == '\'':
			return i
		}
	}
	return lineLength(rest)
}

func lineLength(rest string) int {
	return span(rest, func(r rune) bool { return r != '\n' && r != '\r' })
}
