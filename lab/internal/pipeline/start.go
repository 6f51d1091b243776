package pipeline

import (
	"context"
	"fmt"

	"flinklab/lab/internal/wait"
)

// checkStarted is a probe. It succeeds once every source of a job has chosen its starting offsets.
func (w *waiter) checkStarted(ctx context.Context, job *Job) error {
	if err := w.checkRunning(ctx, job); err != nil {
		return err
	}
	if err := w.readSources(ctx, job); err != nil {
		return err
	}
	existing, err := w.Kafka.Topics(ctx)
	if err != nil {
		return wait.Stop(err)
	}
	for _, s := range job.sources {
		if s.isKafka() && !job.attempt.finished[s.vertex] {
			if err := w.checkSourceStarted(job, s, existing); err != nil {
				return err
			}
		}
	}
	job.started = true
	return nil
}

// checkSourceStarted fails until a source has connected. Both a source that started at the end of its
// topic and one that never connected have read nothing, so the offsets alone cannot show that.
func (w *waiter) checkSourceStarted(job *Job, s *source, existing []string) error {
	named, known := s.table.Topics(existing)
	switch {
	case known && len(named) == 0:
		return nil // its pattern matches no topic yet
	case !s.hasPartitions() && job.External:
		return wait.Stop(fmt.Errorf("job %s has not connected to Kafka", job.name))
	case !s.hasPartitions() && known:
		return fmt.Errorf("job %s has not connected to Kafka: it has no partition of topic %s", job.name, named[0])
	case !s.hasPartitions():
		return fmt.Errorf("job %s has not connected to Kafka: its source has no partition", job.name)
	case readsFromStart(s.table):
		return nil
	}
	for _, r := range s.readers {
		// A consumer looks its first offsets up before it fetches.
		if len(r.offsets) > 0 && r.fetches == 0 {
			return fmt.Errorf("job %s has its partitions, and has not fetched from Kafka yet", job.name)
		}
	}
	return nil
}
