// Package quote escapes a user's text for another language, so that it is never read as code.
package quote

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
)

// SQL returns s as a Flink SQL string literal.
func SQL(s string) string {
	return "'" + strings.ReplaceAll(s, "'", "''") + "'"
}

// JAAS returns s as the quoted value of a JAAS option.
func JAAS(s string) string {
	var out strings.Builder
	out.WriteByte('"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out.WriteByte('\\')
			out.WriteRune(r)
		case r < ' ':
			// java.io.StreamTokenizer ends a string at a line break, and its only numeric escape is octal.
			fmt.Fprintf(&out, `\%03o`, r)
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('"')
	return out.String()
}

// Properties returns s as what follows "key=" in a Java .properties file.
// The result is ASCII, because Java reads those files as Latin-1.
func Properties(s string) string {
	var out strings.Builder
	for i, r := range s {
		switch {
		case r == '\\' || r == ' ' && i == 0:
			out.WriteByte('\\')
			out.WriteRune(r)
		case r < ' ' || r > '~':
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Shell returns s as one word of a POSIX shell, with quotes only if it needs them.
func Shell(s string) string {
	if s != "" && !strings.ContainsFunc(s, specialToShell) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

func specialToShell(r rune) bool {
	alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return !alphanumeric && !strings.ContainsRune("_-+./:,@", r)
}

// YAML returns s as a double-quoted scalar on one line.
func YAML(s string) string {
	// Every escape that Go writes means the same in YAML.
	return strconv.Quote(s)
}

// Compose returns s as a scalar of a compose file, safe from interpolation.
func Compose(s string) string {
	return YAML(strings.ReplaceAll(s, "$", "$$"))
}

// JSON returns s as a JSON string, with < > and & left as they are.
func JSON(s string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}
