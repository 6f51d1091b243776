package stack

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"

	"flinklab/lab/internal/sqltext"
)

const (
	journalFile = ".lab/journal.jsonl"
	initFile    = "init.sql"
	// HistoryFile is where the SQL client keeps what was typed, in the lab's folder.
	HistoryFile = "sql-client/sql-history"
	// Typed is the session of what was typed into the SQL client, which records no outcomes.
	Typed = "the SQL client"
)

// JournalEntry is a statement that was run through OpenSQL, with no secrets:
// ${kafka} stands for the lab's own options, and a placeholder for each hidden value.
type JournalEntry struct {
	// Session is the same for statements that shared their tables.
	Session   string    `json:"session"`
	Time      time.Time `json:"time"`
	Statement string    `json:"statement"`
	Error     string    `json:"error,omitempty"`
}

// Portable puts ${kafka} in place of the lab's own options, so that SQL runs in another lab.
func (l *Lab) Portable(sql string) string { return withPlaceholder(sql, l.layout.TableOptions("\n")) }

// withPlaceholder finds the options however they were spaced or ordered when they were pasted.
func withPlaceholder(statement, options string) string {
	replaced := statement
	for i, option := range strings.Split(strings.TrimSpace(options), ",\n") {
		key, value, _ := strings.Cut(option, " = ")
		if !strings.Contains(replaced, key) {
			return statement
		}
		// The journal of an earlier release has the password masked.
		masked := passwordIn.ReplaceAllString(option, "${1}${2}"+sqltext.Masked)[len(key+" = "):]
		pattern := regexp.QuoteMeta(key) + `\s*=\s*(?:` + regexp.QuoteMeta(value) + "|" + regexp.QuoteMeta(masked) + ")"
		replacement := "${kafka}"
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

func (l *Lab) record(session, statement string, outcome error) error {
	entry := JournalEntry{Session: session, Time: time.Now(), Statement: Hider(l).SQL(l.Portable(statement))}
	if outcome != nil {
		// A malformed statement may have a secret outside any string.
		entry.Statement, entry.Error = l.Mask(entry.Statement), l.Mask(outcome.Error())
	}
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	return appendTo(l.folder.Path(journalFile), append(line, '\n'))
}

// Journal returns the statements that were run through OpenSQL, oldest first.
func (l *Lab) Journal() ([]JournalEntry, error) {
	content, err := os.ReadFile(l.folder.Path(journalFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var entries []JournalEntry
	for line := range bytes.Lines(content) {
		var entry JournalEntry
		// A full disk can leave half a line.
		if json.Unmarshal(line, &entry) == nil {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// ParseHistory reads JLine's format: milliseconds, a colon, and the input with its line breaks escaped.
func ParseHistory(text string) (entries []JournalEntry) {
	unescape := strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r")
	for line := range strings.Lines(text) {
		stamp, input, _ := strings.Cut(line, ":")
		millis, err := strconv.ParseInt(stamp, 10, 64)
		if err != nil {
			continue
		}
		statements, _ := sqltext.Split(unescape.Replace(input)) // what cannot be split never ran
		for _, statement := range statements {
			entry := JournalEntry{Session: Typed, Time: time.UnixMilli(millis), Statement: statement.Text}
			entries = append(entries, entry)
		}
	}
	return entries
}
