package export

import (
	"bytes"
	"slices"
	"time"

	"flinklab/lab/internal/journal"
	flinkservice "flinklab/lab/internal/services/flink"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workdir"
)

const initFile = "init.sql"

// history returns every statement that was run in the lab, each session's together.
// Those that did not come from the journal still hold their secrets.
func (e *exporter) history() ([]journal.Entry, error) {
	entries, err := journal.Read(e.lab.Model.Dir)
	if err != nil {
		return nil, err
	}
	folder := workdir.Dir(e.lab.Dir)
	typedText, _ := folder.Read(flinkservice.HistoryFile) // the client may never have run
	initText, _ := folder.Read(initFile)
	initial, err := stack.ReadScript(initFile, bytes.NewReader(initText))
	if err != nil {
		return nil, err
	}
	for _, statement := range initial {
		entries = append(entries, journal.Entry{Session: initFile, Statement: statement.Text})
	}
	entries = append(entries, journal.ParseHistory(string(typedText))...)
	for i := range entries {
		entries[i].Statement = journal.Portable(e.lab.Model, entries[i].Statement)
	}
	return bySession(entries), nil
}

// bySession orders entries by time, and then gathers those of sessions that overlapped.
func bySession(entries []journal.Entry) []journal.Entry {
	slices.SortStableFunc(entries, func(a, b journal.Entry) int { return a.Time.Compare(b.Time) })
	began := map[string]time.Time{}
	for _, entry := range slices.Backward(entries) {
		began[entry.Session] = entry.Time
	}
	place := func(entry journal.Entry) time.Time {
		if entry.Session == journal.Typed {
			return entry.Time // it stands for every run of the client
		}
		return began[entry.Session]
	}
	slices.SortStableFunc(entries, func(a, b journal.Entry) int { return place(a).Compare(place(b)) })
	return entries
}
