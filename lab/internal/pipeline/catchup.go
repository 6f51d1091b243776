package pipeline

import (
	"context"
	"fmt"
	"slices"
	"time"

	"flinklab/lab/internal/wait"
)

// catchingUp is one job's wait for the end offsets that its topics had when the wait began.
type catchingUp struct {
	*waiter
	job  *Job
	ends map[string]topicEnds
	// metricsFresh says that the jobmanager's metrics are newer than the end offsets.
	metricsFresh bool
	// readersStale says that the sources' readers still hold metrics from before that refresh.
	readersStale bool
}

// topicEnds holds the end offsets of a topic, by partition.
type topicEnds struct {
	// all holds the next offset to be written.
	all []int64
	// stable holds the last stable offset: that of the first open transaction, or else the same as all.
	stable []int64
}

// catchUp returns once every source of a job has read to the end of its topics.
func (w *waiter) catchUp(ctx context.Context, job *Job) (err error) {
	if w.existingTopics, err = w.Kafka.Topics(ctx); err != nil {
		return err
	}
	c := &catchingUp{waiter: w, job: job, ends: map[string]topicEnds{}}
	for _, s := range job.sources {
		for _, state := range s.partitions {
			state.idleCheck = nil
		}
	}
	if err := w.until(ctx, c.check); err != nil {
		return err
	}
	job.started = true
	if job.Only != nil && len(c.ends) == 0 && !job.endless() {
		return errNothingToWaitFor
	}
	input := fmt.Sprint(job.attempt.modified, c.ends)
	if input != job.progress.input || job.endless() {
		job.progress = progress{input: input, caughtUp: time.Now()}
	}
	return nil
}

func errForeign(job *Job) error { return fmt.Errorf("no step started job %s", job.name) }

// check is a probe. It succeeds once every running source of the job has read to the end offsets.
func (c *catchingUp) check(ctx context.Context) error {
	job := c.job
	if err := c.checkRunning(ctx, job); err != nil {
		return err
	}
	if err := c.readSources(ctx, job); err != nil {
		return err
	}
	c.readersStale = false
	isFinished := func(s *source) bool { return job.attempt.finished[s.vertex] }
	running := slices.DeleteFunc(slices.Clone(job.sources), isFinished)
	if job.Plan.Batch && job.External {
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
	topics, someMissing := s.topics(c.existingTopics)
	if someMissing {
		c.outcome.Doubt("job %s reads a topic that the lab does not have", c.job.name)
	}
	if c.job.Only != nil {
		topics = slices.DeleteFunc(topics, func(topic string) bool { return !slices.Contains(c.job.Only, topic) })
	}
	if !c.job.started {
		if err := c.checkSourceStarted(c.job, s, c.existingTopics); err != nil {
			return err
		}
	}
	// Go on after a partition that is behind, so that the idle checks of all partitions run at the same time.
	var firstErr error
	for _, topic := range topics {
		ends, err := c.endsOf(ctx, topic)
		if err != nil {
			return err
		}
		for index := range ends.all {
			if err := c.checkPartition(ctx, s, topic, index); err != nil && firstErr == nil {
				firstErr = err
			}
		}
	}
	return firstErr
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
		c.ends[topic] = ends
		c.metricsFresh = false
	}
	return ends, err
}
