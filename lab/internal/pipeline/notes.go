package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// addNotes adds the notes about a job that is at rest.
func (w *waiter) addNotes(ctx context.Context, job *Job) error {
	silent := func(s *source) bool { return len(s.readers) > 0 && !s.emitted }
	if job.External || (job.beforeFault == nil && !slices.ContainsFunc(job.sources, silent)) {
		return nil
	}
	if err := w.refreshMetrics(ctx); err != nil {
		return err
	}
	if err := w.readSources(ctx, job); err != nil {
		return err
	}
	for _, s := range job.sources {
		if silent(s) {
			if err := w.noteSilence(ctx, job, s); err != nil {
				return err
			}
		}
	}
	if job.beforeFault == nil || w.FaultActive {
		return nil
	}
	return w.noteReplay(ctx, job)
}

func (w *waiter) note(format string, args ...any) {
	w.outcome.Notes = append(w.outcome.Notes, fmt.Sprintf(format, args...))
}

// noteSilence says why a source has emitted no row.
func (w *waiter) noteSilence(ctx context.Context, job *Job, s *source) error {
	topics, _ := s.topics(w.existingTopics)
	var held, read int64
	for _, topic := range topics {
		count, err := w.Kafka.Count(ctx, topic)
		if err != nil {
			return err
		}
		held += int64(count)
	}
	for _, r := range s.readers {
		read += r.read
	}
	restored, err := w.Cluster.Snapshots().Restored(ctx, job.ID)
	if err != nil {
		return err
	}
	why := "it started after the records that are there"
	switch {
	case held == 0:
		why = "there are no records"
	case read > 0:
		why = fmt.Sprintf("its format dropped all that it read (%s)", countRecords(read))
	case restored:
		why = "there are no records after its checkpoint or savepoint"
	case s.table.IsKafka():
		why += " (scan.startup.mode is " + cmp.Or(s.table["scan.startup.mode"], "group-offsets") + ")"
	}
	w.note("%s of job %s has got no row from topic %s: %s.", s.label, job.name, strings.Join(topics, ", "), why)
	return nil
}

func countRecords(count int64) string {
	if count == 1 {
		return "1 record"
	}
	return fmt.Sprintf("%d records", count)
}
