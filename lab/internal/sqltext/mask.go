package sqltext

import (
	"regexp"
	"slices"
	"strings"
)

// Masked is what Mask puts in the place of a secret.
const Masked = "******"

// secretKey matches from the end of a secret's name to where its value begins.
// A broker's JAAS entry lists passwords as user_NAME="...", and may quote that name.
var secretKey = regexp.MustCompile(`(?i)(?:password|passwd|secret|secret[._-]?(?:access[._-]?)?key|[._-]token|user[.-]info|keystore\.key)` +
	`(?:'\s*=\s*|"?[ \t]*[=:][ \t]*)|\buser_[^\s="\\]+(?:\\?")?=\\?"`)

// Mask hides the values of passwords and the like in SQL, properties, YAML,
// JAAS and logs. It knows them by their names, and in doubt hides too much.
func Mask(text string) string {
	if !mayHoldSecret(text) {
		return text
	}
	var out strings.Builder
	copied := 0
	for _, key := range secretKey.FindAllStringIndex(text, -1) {
		if key[0] < copied {
			continue
		}
		at := key[0] + len(strings.TrimRight(text[key[0]:key[1]], `\"`))
		from, to := secretValue(text[copied:at], text[at:])
		if from < to {
			out.WriteString(text[copied : at+from])
			out.WriteString(Masked)
			copied = at + to
		}
	}
	return out.String() + text[copied:]
}

// mayHoldSecret spares most lines of a log the regular expression, which is slow.
func mayHoldSecret(text string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc([]string{"passw", "secret", "token", "user", "keystore"},
		func(word string) bool { return strings.Contains(lower, word) })
}

// secretValue returns the part of rest to hide, given the text that leads up to it.
func secretValue(lead, rest string) (from, to int) {
	switch {
	case strings.HasPrefix(rest, `"`):
		return 1, 1 + doubleQuoted(rest[1:], 0)
	case strings.HasPrefix(rest, `\"`):
		return 2, 2 + doubleQuoted(rest[2:], 1)
	case strings.HasPrefix(rest, "''") && span(rest[2:], inWord) > 0 && enclosed(rest, "''", "''") > 0:
		return 2, enclosed(rest, "''", "''") - 2 // JAAS in single quotes, inside a SQL string
	case strings.HasPrefix(rest, "'"):
		return 1, 1 + singleQuoted(rest[1:])
	case strings.HasPrefix(rest, "[hidden]") || rest[:span(rest, inWord)] == "null":
		return 0, 0 // how Kafka logs its settings
	case opensLine(lead):
		return 0, lineLength(rest)
	case strings.HasSuffix(lead, "="):
		return 0, span(rest, func(r rune) bool { return !strings.ContainsRune(" \t\r\n;&'\"", r) })
	}
	return 0, 0
}

// opensLine tells whether the key at the end of lead is the first thing on its line.
func opensLine(lead string) bool {
	lead = strings.TrimRightFunc(strings.TrimRight(lead, " \t=:"), inName)
	lead = strings.TrimRight(strings.TrimSuffix(lead, "export "), " \t-#")
	return lead == "" || strings.HasSuffix(lead, "\n")
}

// doubleQuoted returns the length of a value whose opening quote had that many
// backslashes. JAAS inside properties or JSON is escaped twice, so the only
// quote sure to end it has the same number, give or take groups of four.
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
