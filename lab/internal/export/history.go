package export

import (
	"bytes"
	"slices"
	"time"

	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workdir"
)

const initFile = "init.sql"

// history returns every statement that was run in the lab, each session's together.
// Those that did not come from the journal still hold their secrets.
func (e *exporter) history() ([]stack.JournalEntry, error) {
	entries, err := e.lab.Journal()
	if err != nil {
		return nil, err
	}
	folder := workdir.Dir(e.lab.Dir)
	typedText, _ := folder.Read(stack.HistoryFile) // the client may never have run
	initText, _ := folder.Read(initFile)
	initial, err := stack.ReadScript(initFile, bytes.NewReader(initText))
	if err != nil {
		return nil, err
	}
	for _, statement := range initial {
		entries = append(entries, stack.JournalEntry{Session: initFile, Statement: statement.Text})
	}
	entries = append(entries, stack.ParseHistory(string(typedText))...)
	for i := range entries {
		entries[i].Statement = e.lab.Portable(entries[i].Statement)
	}
	return bySession(entries), nil
}

// bySession orders entries by time, and then gathers those of sessions that overlapped.
func bySession(entries []stack.JournalEntry) []stack.JournalEntry {
	slices.SortStableFunc(entries, func(a, b stack.JournalEntry) int { return a.Time.Compare(b.Time) })
	began := map[string]time.Time{}
	for _, entry := range slices.Backward(entries) {
		began[entry.Session] = entry.Time
	}
	place := func(entry stack.JournalEntry) time.Time {
		if entry.Session == stack.Typed {
			return entry.Time // it stands for every run of the client
		}
		return began[entry.Session]
	}
	slices.SortStableFunc(entries, func(a, b stack.JournalEntry) int { return place(a).Compare(place(b)) })
	return entries
}
