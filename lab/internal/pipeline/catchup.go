package pipeline

import (
	"context"
	"fmt"
	"slices"
	"time"

	"flinklab/lab/internal/wait"
)

// catchingUp is one job's wait for the ends that its topics had when the wait began.
type catchingUp struct {
	*waiter
	job  *Job
	ends map[string]topicEnds
	// refreshed says that the jobmanager's metrics are newer than the ends, and stale that
	// the sources' readers were read before that.
	refreshed, stale bool
}

// topicEnds holds, by partition, the next offset to be written, and the first of an open transaction.
type topicEnds struct{ all, stable []int64 }

// catchUp returns once every source of a job has read to the end of its topics.
func (w *waiter) catchUp(ctx context.Context, job *Job) (err error) {
	if w.existing, err = w.Kafka.Topics(ctx); err != nil {
		return err
	}
	c := &catchingUp{waiter: w, job: job, ends: map[string]topicEnds{}}
	for _, s := range job.sources {
		for _, known := range s.known {
			known.idle = nil
		}
	}
	if err := w.until(ctx, c.check); err != nil {
		return err
	}
	job.started = true
	if job.Only != nil && len(c.ends) == 0 && !job.endless() {
		return errNothingToWaitFor
	}
	if input := fmt.Sprint(job.attempt.modified, c.ends); input != job.progress.input || job.endless() {
		job.progress = progress{input: input, caughtUp: time.Now()}
	}
	return nil
}

func errForeign(job *Job) error { return fmt.Errorf("no step started job %s", job.name) }

// check is a probe.
func (c *catchingUp) check(ctx context.Context) error {
	job := c.job
	if err := c.checkRunning(ctx, job); err != nil {
		return err
	}
	if err := c.readSources(ctx, job); err != nil {
		return err
	}
	c.stale = false
	running := slices.DeleteFunc(slices.Clone(job.sources), func(s *source) bool { return job.attempt.finished[s.vertex] })
	if job.Plan.Batch && job.Foreign {
		return wait.Stop(errForeign(job))
	}
	if job.Plan.Batch || len(running) == 0 || slices.ContainsFunc(running, func(s *source) bool { return s.bounded }) {
		return fmt.Errorf("job %s has not come to the end of its bounded input", job.name)
	}
	for _, s := range running {
		if !s.isKafka() {
			c.outcome.Doubt("job %s has a source that is not Kafka", job.name)
		} else if err := c.checkSource(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

func (c *catchingUp) checkSource(ctx context.Context, s *source) error {
	topics, foreign := s.topics(c.existing)
	if foreign {
		c.outcome.Doubt("job %s reads a topic that the lab does not have", c.job.name)
	}
	if c.job.Only != nil {
		topics = slices.DeleteFunc(topics, func(topic string) bool { return !slices.Contains(c.job.Only, topic) })
	}
	if !c.job.started {
		if err := c.checkSourceStarted(c.job, s, c.existing); err != nil {
			return err
		}
	}
	// Every partition is looked at, so that their waits for an idle consumer run side by side.
	var first error
	for _, topic := range topics {
		ends, err := c.endsOf(ctx, topic)
		if err != nil {
			return err
		}
		for index := range ends.all {
			if err := c.checkPartition(ctx, s, topic, index); err != nil && first == nil {
				first = err
			}
		}
	}
	return first
}

func (c *catchingUp) endsOf(ctx context.Context, topic string) (ends topicEnds, err error) {
	if ends, known := c.ends[topic]; known {
		return ends, nil
	}
	// In this order, a commit between the two calls moves the ends, and is not missed.
	if ends.stable, err = c.Kafka.StableEnds(ctx, topic); err == nil {
		ends.all, err = c.Kafka.Ends(ctx, topic)
	}
	if err == nil && len(ends.stable) != len(ends.all) {
		err = fmt.Errorf("topic %s is getting its partitions", topic)
	}
	if err == nil {
		c.ends[topic], c.refreshed = ends, false
	}
	return ends, err
}

// checkStarted is a probe. It succeeds once every source of a job has fixed where it starts.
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

// checkSourceStarted tells a source that has started at the end from one that never connected.
func (w *waiter) checkSourceStarted(job *Job, s *source, existing []string) error {
	named, known := s.table.Topics(existing)
	switch {
	case known && len(named) == 0:
		return nil // its pattern matches no topic yet
	case !s.hasPartitions() && job.Foreign:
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
