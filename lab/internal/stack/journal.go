package stack

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"
)

const journalFile = ".lab/journal.jsonl"

// JournalEntry is a statement that was run through OpenSQL, with no secrets:
// ${kafka} stands for the lab's own options.
type JournalEntry struct {
	// Session is the same for statements that shared their tables.
	Session   string    `json:"session"`
	Time      time.Time `json:"time"`
	Statement string    `json:"statement"`
	Error     string    `json:"error,omitempty"`
}

// Portable takes the lab's own options and secrets out of SQL, so that it runs in another lab.
func (l *Lab) Portable(sql string) string {
	return l.Mask(strings.ReplaceAll(sql, l.layout.TableOptions("\n"), "${kafka}"))
}

func (l *Lab) record(session, statement string, outcome error) error {
	entry := JournalEntry{Session: session, Time: time.Now(), Statement: l.Portable(statement)}
	if outcome != nil {
		entry.Error = outcome.Error()
	}
	file, err := os.OpenFile(l.folder.Path(journalFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(entry), file.Close())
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
