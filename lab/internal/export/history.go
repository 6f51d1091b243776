package export

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workdir"
)

const (
	initFile    = "init.sql"
	historyFile = "sql-client/sql-history"
	// typed is the session of what was typed into the SQL client, which records no outcomes.
	typed = "the SQL client"
)

// history returns every statement that was run in the lab, each session's together.
func (e *exporter) history() ([]stack.JournalEntry, error) {
	entries, err := e.lab.Journal()
	if err != nil {
		return nil, err
	}
	folder := workdir.Dir(e.lab.Dir)
	typedText, _ := folder.Read(historyFile) // the client may never have run
	initText, _ := folder.Read(initFile)
	initial, err := stack.ReadScript(initFile, bytes.NewReader(initText))
	if err != nil {
		return nil, err
	}
	for _, statement := range initial {
		entries = append(entries, stack.JournalEntry{Session: initFile, Statement: statement.Text})
	}
	entries = append(entries, parseHistory(string(typedText))...)
	options, err := e.lab.Connect("sql")
	for i := range entries {
		entries[i].Statement = withPlaceholder(e.lab.Portable(entries[i].Statement), e.lab.Mask(options))
	}
	return bySession(entries), err
}

// parseHistory reads JLine's format: milliseconds, a colon, and the input with its line breaks escaped.
func parseHistory(text string) (entries []stack.JournalEntry) {
	unescape := strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\r`, "\r")
	for line := range strings.Lines(text) {
		stamp, input, _ := strings.Cut(line, ":")
		millis, err := strconv.ParseInt(stamp, 10, 64)
		if err != nil {
			continue
		}
		statements, _ := sqltext.Split(unescape.Replace(input)) // what cannot be split never ran
		for _, statement := range statements {
			entries = append(entries, stack.JournalEntry{Session: typed, Time: time.UnixMilli(millis), Statement: statement.Text})
		}
	}
	return entries
}

// bySession orders entries by time, and then gathers those of sessions that overlapped.
func bySession(entries []stack.JournalEntry) []stack.JournalEntry {
	slices.SortStableFunc(entries, func(a, b stack.JournalEntry) int { return a.Time.Compare(b.Time) })
	began := map[string]time.Time{}
	for _, entry := range slices.Backward(entries) {
		began[entry.Session] = entry.Time
	}
	place := func(entry stack.JournalEntry) time.Time {
		if entry.Session == typed {
			return entry.Time // it stands for every run of the client
		}
		return began[entry.Session]
	}
	slices.SortStableFunc(entries, func(a, b stack.JournalEntry) int { return place(a).Compare(place(b)) })
	return entries
}

// withPlaceholder puts ${kafka} in place of the lab's options, however they were
// spaced or ordered when they were pasted. Both arguments are masked.
func withPlaceholder(statement, options string) string {
	replaced := statement
	for i, option := range strings.Split(strings.TrimSpace(options), ",\n") {
		key, value, _ := strings.Cut(option, " = ")
		pattern := regexp.QuoteMeta(key) + `\s*=\s*` + regexp.QuoteMeta(value)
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
