package pipeline

import (
	"context"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
)

// faultMark is how far a job had come when a fault began.
type faultMark struct {
	subtasks []flink.Subtask
	// next holds, for each source's vertex, the next offset that it needed of each partition.
	next map[string]map[partition]int64
}

// BeforeFault notes how far each job has read, so that the next Rest can say how much it read again.
// It also makes the next wait check that the job's taskmanagers are alive.
func (p *Pipeline) BeforeFault(ctx context.Context, within time.Duration) {
	w := p.newWaiter(Goal{Within: within})
	ctx, cancel := context.WithTimeout(ctx, within)
	defer cancel()
	fresh := w.refreshMetrics(ctx) == nil
	for _, job := range p.Jobs {
		if fresh && job.beforeFault == nil {
			job.beforeFault, _ = w.markPosition(ctx, job) // on an error, only the count of replayed records is lost
		}
		job.Recheck()
	}
}

func (w *waiter) markPosition(ctx context.Context, job *Job) (_ *faultMark, err error) {
	if err := w.prepare(ctx, job); err != nil {
		return nil, err
	}
	if err := w.readSources(ctx, job); err != nil {
		return nil, err
	}
	mark := &faultMark{next: map[string]map[partition]int64{}}
	for _, s := range job.sources {
		next := map[partition]int64{}
		for p, state := range s.partitions {
			next[p] = state.floor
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
// Transaction markers after those offsets make the count too low, but never too high.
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
