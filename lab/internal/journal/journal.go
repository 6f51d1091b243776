// Package journal records the statements that have run in a lab, for `lab export` and for cleaning up.
package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/workdir"
)

const file = ".lab/journal.jsonl"

// Typed is the session of what was typed into the SQL client, which records no outcomes.
const Typed = "the SQL client"

// Entry is a statement that lab has run, with no secrets:
// ${kafka} stands for the lab's own options, and a placeholder for each hidden value.
type Entry struct {
	// Session is the same for statements that shared their tables.
	Session   string    `json:"session"`
	Time      time.Time `json:"time"`
	Statement string    `json:"statement"`
	Error     string    `json:"error,omitempty"`
}

// Portable puts ${kafka} and the other placeholders in place of a lab's own options, so that SQL runs in another lab.
func Portable(lab *model.Lab, sql string) string {
	placeholders := lab.Services.Placeholders("\n")
	for _, name := range slices.Sorted(maps.Keys(placeholders)) {
		sql = withPlaceholder(sql, name, placeholders[name])
	}
	return sql
}

// withPlaceholder finds the options however they were spaced or ordered when they were pasted.
func withPlaceholder(statement, name, options string) string {
	replaced := statement
	for i, option := range strings.Split(strings.TrimSpace(options), ",\n") {
		key, value, _ := strings.Cut(option, " = ")
		if !strings.Contains(replaced, key) {
			return statement
		}
		// The journal of an earlier release has the password masked.
		masked := passwordIn.ReplaceAllString(option, "${1}${2}"+sqltext.Masked)[len(key+" = "):]
		values := regexp.QuoteMeta(value) + "|" + regexp.QuoteMeta(masked)
		pattern := regexp.QuoteMeta(key) + `\s*=\s*(?:` + values + ")"
		replacement := "${" + name + "}"
		if i > 0 {
			pattern, replacement = `,\s*`+pattern+`|`+pattern+`\s*,\s*`, ""
		}
		match := regexp.MustCompile(pattern)
		if !match.MatchString(replaced) {
			return statement
		}
		replaced = match.ReplaceAllLiteralString(replaced, replacement)
	}
	return replaced
}

var passwordIn = regexp.MustCompile(`(password=")(?:[^"\\]|\\.)*|(password' = ')[^']*`)

// Append adds an entry to a lab's journal.
func Append(folder workdir.Dir, entry Entry) error {
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	return folder.Append(file, append(line, '\n'))
}

// Read returns the entries of a lab's journal, oldest first.
func Read(folder workdir.Dir) ([]Entry, error) {
	content, err := os.ReadFile(folder.Path(file))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var entries []Entry
	for line := range bytes.Lines(content) {
		var entry Entry
		// A full disk can leave half a line.
		if json.Unmarshal(line, &entry) == nil {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// ParseHistory reads JLine's format: milliseconds, a colon, and the input with its line breaks escaped.
func ParseHistory(text string) (entries []Entry) {
	unescape := strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r")
	for line := range strings.Lines(text) {
		stamp, input, _ := strings.Cut(line, ":")
		millis, err := strconv.ParseInt(stamp, 10, 64)
		if err != nil {
			continue
		}
		statements, _ := sqltext.Split(unescape.Replace(input)) // what cannot be split never ran
		for _, statement := range statements {
			entry := Entry{Session: Typed, Time: time.UnixMilli(millis), Statement: statement.Text}
			entries = append(entries, entry)
		}
	}
	return entries
}
