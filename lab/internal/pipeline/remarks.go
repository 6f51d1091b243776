package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/flink"
)

// faultMark is how far a job had come when a fault struck.
type faultMark struct {
	subtasks []flink.Subtask
	// next holds, for each source's vertex, the next offset that it needed of each partition.
	next map[string]map[partition]int64
}

// BeforeFault notes how far each job has read, so that the next Rest can say how much it read again.
// It also has the next wait make sure that the job's taskmanagers are alive.
func (p *Pipeline) BeforeFault(ctx context.Context, within time.Duration) {
	w := p.newWaiter(Goal{Within: within})
	ctx, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	fresh := w.refreshMetrics(ctx) == nil
	for _, job := range p.Jobs {
		if fresh && job.beforeFault == nil {
			job.beforeFault, _ = w.mark(ctx, job) // without a mark, only the count is lost
		}
		job.Recheck()
	}
}

// Recheck has the next wait find out afresh whether the job runs and can take a checkpoint.
func (j *Job) Recheck() {
	j.attempt.verified = false
	j.progress = progress{}
}

func (w *waiter) mark(ctx context.Context, job *Job) (_ *faultMark, err error) {
	if err := w.prepare(ctx, job); err != nil {
		return nil, err
	}
	if err := w.readSources(ctx, job); err != nil {
		return nil, err
	}
	mark := &faultMark{next: map[string]map[partition]int64{}}
	for _, s := range job.sources {
		next := map[partition]int64{}
		for p, known := range s.known {
			next[p] = known.floor
		}
		for _, r := range s.readers {
			for p, offset := range r.offsets {
				next[p] = max(next[p], offset+1)
			}
		}
		mark.next[s.vertex] = next
	}
	mark.subtasks, err = w.Cluster.Subtasks(ctx, job.ID)
	return mark, err
}

// remark adds the notes about a job that is at rest.
func (w *waiter) remark(ctx context.Context, job *Job) error {
	silent := func(s *source) bool { return len(s.readers) > 0 && !s.emitted }
	if job.Foreign || job.beforeFault == nil && !slices.ContainsFunc(job.sources, silent) {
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
	if job.beforeFault == nil || w.FaultInForce {
		return nil
	}
	return w.noteReplay(ctx, job)
}

func (w *waiter) note(format string, args ...any) {
	w.outcome.Notes = append(w.outcome.Notes, fmt.Sprintf(format, args...))
}

func (w *waiter) noteSilence(ctx context.Context, job *Job, s *source) error {
	topics, _ := s.topics(w.existing)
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
	restored, err := w.Cluster.Restored(ctx, job.ID)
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

// noteReplay counts the records that restarted subtasks have read for a second time.
func (w *waiter) noteReplay(ctx context.Context, job *Job) error {
	subtasks, err := w.Cluster.Subtasks(ctx, job.ID)
	if err != nil {
		return err
	}
	mark := job.beforeFault
	job.beforeFault = nil
	restarted, replayed := false, int64(0)
	for _, subtask := range subtasks {
		same := slices.ContainsFunc(mark.subtasks, func(before flink.Subtask) bool {
			return before.Vertex == subtask.Vertex && before.Index == subtask.Index && before.Attempt == subtask.Attempt
		})
		if same {
			continue
		}
		restarted = true
		for _, s := range job.sources {
			if r := s.readers[subtask.Index]; r != nil && s.vertex == subtask.Vertex {
				replayed += r.replayed(mark.next[s.vertex])
			}
		}
	}
	switch {
	case !restarted:
		w.note("Job %s did not restart, so it read no record again. That proves nothing about duplicates.", job.name)
	case replayed == 0:
		w.note("Job %s restarted, and read no record again. That proves nothing about duplicates.", job.name)
	default:
		w.note("Job %s restarted, and read %s again.", job.name, countRecords(replayed))
	}
	return nil
}

// replayed returns how many of the records that this attempt has read lie before the given offsets.
// Transaction markers among the later ones make it count too few, never too many.
func (r *reader) replayed(before map[partition]int64) int64 {
	count := r.read
	if r.legacy {
		count = r.emitted
	}
	for p, offset := range r.offsets {
		count -= max(0, offset+1-before[p])
	}
	return max(0, count)
}

func countRecords(count int64) string {
	if count == 1 {
		return "1 record"
	}
	return fmt.Sprintf("%d records", count)
}
