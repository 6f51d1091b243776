package pipeline

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"flinklab/lab/internal/problem"
)

const (
	defaultWatermarkInterval = 200 * time.Millisecond
	// timerSlack is how late a timer may fire on a busy machine.
	timerSlack = 250 * time.Millisecond
)

var idleTimeout = regexp.MustCompile(`idletimeout=\[(\d+)\]`)

// watermarkTime returns how long after its last record a job's watermark may still move.
func (w *waiter) watermarkTime(job *Job) time.Duration {
	if job.Plan.SQL && !job.Plan.HasWatermarks() {
		return 0
	}
	interval := cmp.Or(parseDuration(job.Plan.Settings["pipeline.auto-watermark-interval"]), defaultWatermarkInterval)
	if interval > w.goal.Within {
		w.outcome.Doubt("job %s sends a watermark only every %s", job.name, interval)
		return 0
	}
	var idle time.Duration
	for _, operator := range job.Plan.Operators() {
		if m := idleTimeout.FindStringSubmatch(operator.Description); m != nil {
			idle = max(idle, parseDuration(m[1]))
		}
	}
	switch {
	case idle == 0 || !job.hasSeveralInputs():
		return interval + timerSlack
	case idle > w.goal.Within:
		w.outcome.Doubt("the watermark of job %s may move when its idle timeout of %s ends", job.name, idle)
		return interval + timerSlack
	}
	// Flink takes two intervals to start the idle timer, and another to act on it.
	return idle + 3*interval + timerSlack
}

// hasSeveralInputs reports whether one idle partition or subtask could hold the watermark of another back.
func (j *Job) hasSeveralInputs() bool {
	inputs := 0
	for _, s := range j.sources {
		if len(s.readers) == 0 {
			inputs++
		}
		for _, r := range s.readers {
			inputs += max(1, len(r.offsets))
		}
	}
	return inputs > 1
}

// windowTime returns how long a record may wait in processing-time windows on its way to the checked output.
// With no checkpoint to empty them, mini-batches count too.
func (w *waiter) windowTime(job *Job, checkpoint bool) (time.Duration, error) {
	delays := vertexDelays(job.Plan, !checkpoint)
	feeding := w.feedingTopics()
	var longest time.Duration
	// These are the delays before sinks that may or may not lead to the checked output.
	var uncertain []time.Duration
	for _, vertex := range job.Plan.Vertices {
		delay := delays[vertex.ID]
		for _, operator := range vertex.Operators {
			switch {
			case (operator.Collects() && job == w.goal.Query) || writesTo(operator, feeding):
				if delay > w.goal.Within {
					return 0, w.windowTooLong(job, delay)
				}
				longest = max(longest, delay)
			case (unknownSink(operator) && len(feeding) > 0) || (operator.Writes() && w.goal.AnyOutput):
				uncertain = append(uncertain, delay)
			}
		}
	}
	for _, delay := range uncertain {
		switch {
		case delay <= w.goal.Within:
			longest = max(longest, delay)
		case w.goal.AnyOutput:
		case len(w.Jobs) == 1 && slices.Min(uncertain) > w.goal.Within:
			// The output can only come from one of these sinks, and each of them is too slow.
			return 0, w.windowTooLong(job, delay)
		default:
			w.outcome.Doubt("job %s has a processing-time window of %s", job.name, delay)
		}
	}
	if longest > 0 {
		longest += timerSlack
	}
	return longest, nil
}

func (w *waiter) windowTooLong(job *Job, delay time.Duration) error {
	return problem.Failure("job %s holds records for up to %s of processing time, and the step waits for only %s",
		job.name, delay, w.goal.Within).
		Try("Give the step `within: %s`, or shorten the window for the test.", delay)
}

// feedingTopics returns the checked topics, and those from which records may reach the checked output.
func (w *waiter) feedingTopics() []string {
	feeding := slices.Clone(w.goal.Topics)
	for range w.Jobs {
		for _, job := range w.Jobs {
			if job != w.goal.Query && !slices.ContainsFunc(feeding, job.MayWrite) {
				continue
			}
			for _, s := range job.sources {
				topics, _ := s.topics(w.existingTopics)
				feeding = append(feeding, topics...)
			}
			slices.Sort(feeding)
			feeding = slices.Compact(feeding)
		}
	}
	return feeding
}
