package pipeline

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/wait"
)

const (
	// commitLimit is how long the commits of a checkpoint may take to reach Kafka.
	commitLimit = 10 * time.Second
	// checkpointTries is how often a job that runs may refuse a checkpoint before lab does without.
	checkpointTries = 3
)

// progress is how far a job has worked through one state of its input.
type progress struct {
	// input names the state: the attempt, and the ends of the topics.
	input    string
	caughtUp time.Time
	// passed is when the input was first known to have reached every operator.
	passed time.Time
	// flushed is when the last flush began, and checkpointed says that it was a checkpoint.
	flushed      time.Time
	checkpointed bool
	// doubt is why that flush may have left something behind.
	doubt string
}

// drain pushes what a job has read through to its sinks, and reports whether that took any work.
func (w *waiter) drain(ctx context.Context, job *Job) (worked bool, err error) {
	p := &job.progress
	if doubt := doubtAbout(job); doubt != "" {
		w.outcome.Doubt("job %s %s", job.name, doubt)
	}
	noCheckpoint, err := w.whyNoCheckpoint(ctx, job)
	if err != nil {
		return false, err
	}
	windows, err := w.windowTime(job, noCheckpoint == "")
	if err != nil {
		return false, err
	}
	if p.passed.IsZero() || noCheckpoint == "" && !p.checkpointed && p.doubt == "" {
		worked = true
		err = w.flushAt(ctx, job, p.caughtUp.Add(w.watermarkTime(job)), noCheckpoint)
		if err == nil && p.passed.IsZero() {
			p.passed = time.Now()
		}
	}
	if due := p.passed.Add(windows); err == nil && windows > 0 && p.flushed.Before(due) {
		worked = true
		err = w.flushAt(ctx, job, due, noCheckpoint)
	}
	if errors.Is(err, errRestarted) {
		return true, nil // the next round starts over with the new attempt
	}
	if p.doubt != "" {
		w.outcome.Doubt("%s", p.doubt)
	} else if !p.checkpointed {
		w.outcome.Doubt("%s", noCheckpoint)
	}
	if err == nil && job.Rows != nil {
		err = w.awaitRows(ctx, job, worked)
	}
	return worked, err
}

// whyNoCheckpoint returns "" if lab may take a checkpoint of the job.
func (w *waiter) whyNoCheckpoint(ctx context.Context, job *Job) (string, error) {
	switch {
	case job.Rows != nil:
		return "", nil
	case job.Foreign:
		return errForeign(job).Error(), nil
	case w.goal.NoCheckpoint != "":
		return w.goal.NoCheckpoint, nil
	}
	// A checkpoint of lab's would commit what production never would.
	if never, err := w.NeverCommits(ctx, job); err != nil || !never {
		return "", err
	}
	return fmt.Sprintf("job %s has checkpointing off, and a sink that commits only at checkpoints", job.name), nil
}

// NeverCommits reports whether a job has a sink that commits only at checkpoints, and checkpointing off.
// It knows only of a job that a wait has seen run.
func (p *Pipeline) NeverCommits(ctx context.Context, job *Job) (bool, error) {
	if !job.prepared || job.checkpointing.On {
		return false, nil
	}
	return p.commitsAtCheckpoints(ctx, job)
}

var transactionMetric = regexp.MustCompile(`\.KafkaProducer\.txn-init-time-ns-total$`)

// commitsAtCheckpoints reports whether a job has a sink whose output shows only after a checkpoint.
func (p *Pipeline) commitsAtCheckpoints(ctx context.Context, job *Job) (bool, error) {
	for _, vertex := range job.Plan.Vertices {
		for _, operator := range vertex.Operators {
			if commits(operator) {
				return true, nil
			}
			if !operator.Writes() || len(operator.Table) > 0 || operator.Collects() {
				continue
			}
			metrics, err := p.Cluster.Metrics().OfVertex(ctx, job.ID, vertex.ID, transactionMetric.MatchString)
			if err != nil || slices.ContainsFunc(slices.Collect(maps.Values(metrics)), func(ns float64) bool { return ns > 0 }) {
				return true, err
			}
		}
	}
	return false, nil
}

// flushAt waits for the job's timers to be due, and then takes a checkpoint unless there is a reason not to.
func (w *waiter) flushAt(ctx context.Context, job *Job, due time.Time, noCheckpoint string) error {
	if left := time.Until(due); left > 0 {
		w.deadline = w.deadline.Add(left)
		err := w.until(ctx, func(ctx context.Context) error {
			if err := w.checkSameAttempt(ctx, job); err != nil || time.Now().After(due) {
				return err
			}
			return fmt.Errorf("the timers of job %s are not due yet", job.name)
		})
		if err != nil {
			return err
		}
	}
	began := time.Now()
	if noCheckpoint == "" {
		if err := w.checkpoint(ctx, job); err != nil {
			return err
		}
	}
	job.progress.flushed, job.progress.checkpointed = began, noCheckpoint == "" && job.progress.doubt == ""
	return nil
}

// checkpoint empties the job's mini-batches and producers, and waits for the commits that follow.
func (w *waiter) checkpoint(ctx context.Context, job *Job) error {
	refusals := 0
	err := w.until(ctx, func(ctx context.Context) error {
		failed := w.Cluster.Checkpoint(ctx, job.ID)
		if ctx.Err() != nil {
			return fmt.Errorf("job %s has read its input, and cannot complete a checkpoint: "+
				"an operator is stuck, or a sink cannot write", job.name)
		}
		if err := w.checkSameAttempt(ctx, job); err != nil || failed == nil {
			return err
		}
		if refusals++; refusals < checkpointTries || time.Since(job.progress.caughtUp) < shortestTry {
			return fmt.Errorf("job %s cannot take a checkpoint: %w", job.name, failed)
		}
		job.progress.doubt = fmt.Sprintf("job %s cannot take a checkpoint (%v)", job.name, failed)
		return nil
	})
	if err != nil || job.progress.doubt != "" || job.endless() {
		return err
	}
	if commits, err := w.commitsAtCheckpoints(ctx, job); err != nil || !commits {
		return err
	}
	return w.awaitCommits(ctx, job)
}

// awaitCommits waits until no transaction that is open now holds records back. A sink commits
// only after it has been told that the checkpoint is complete.
func (w *waiter) awaitCommits(ctx context.Context, job *Job) error {
	topics, err := w.Kafka.Topics(ctx)
	if err != nil {
		return err
	}
	for _, topic := range topics {
		if !job.MayWrite(topic) {
			continue
		}
		err := w.Kafka.AwaitCommits(ctx, topic, commitLimit)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil {
			job.progress.doubt = "a transaction stays open on topic " + topic
		}
	}
	return nil
}

var collectMetric = regexp.MustCompile(`^0\.Sink__Collect_table_sink\.numRecordsIn$|anonymous_collect.*\.numRecordsIn$`)

// awaitRows waits until a query's client has every change that its job has given out.
func (w *waiter) awaitRows(ctx context.Context, job *Job, refresh bool) error {
	last := slices.IndexFunc(job.Plan.Vertices, func(vertex flink.Vertex) bool {
		return slices.ContainsFunc(vertex.Operators, flink.Operator.Collects)
	})
	if job.endless() {
		return nil
	}
	if refresh {
		if err := w.refreshMetrics(ctx); err != nil {
			return err
		}
	}
	var metrics map[string]float64
	if last >= 0 {
		var err error
		if metrics, err = w.Cluster.Metrics().OfVertex(ctx, job.ID, job.Plan.Vertices[last].ID, collectMetric.MatchString); err != nil {
			return err
		}
	}
	if len(metrics) != 1 || job.progress.doubt != "" {
		w.outcome.Doubt("Flink does not say how many rows the query has given")
		return nil
	}
	given := int(slices.Collect(maps.Values(metrics))[0])
	return w.until(ctx, func(context.Context) error {
		if received := job.Rows(); received < given {
			return fmt.Errorf("%d of the query's %d rows have arrived", received, given)
		}
		return nil
	})
}

var recordsInMetric = regexp.MustCompile(`^\d+\.numRecordsIn$`)

// awaitQuiet stands in for a checkpoint. It waits until no record has moved between tasks for the quiet period.
func (w *waiter) awaitQuiet(ctx context.Context) error {
	if w.goal.Settle == 0 {
		return nil
	}
	var last string
	var since time.Time
	// Timers in a jar may keep records moving for ever, so running out of time is no error.
	err := wait.For(ctx, "quiet", w.goal.Settle+w.goal.Within/2, func(ctx context.Context) error {
		if now := w.recordsMoved(ctx); now != last || since.IsZero() {
			last, since = now, time.Now()
		}
		if time.Since(since) < w.goal.Settle {
			return errors.New("records are moving")
		}
		return nil
	})
	if err != nil {
		return context.Cause(ctx)
	}
	return nil
}

// recordsMoved returns the counts of records that the tasks have received, as text to compare.
func (w *waiter) recordsMoved(ctx context.Context) (counts string) {
	if slices.ContainsFunc(w.Jobs, func(job *Job) bool { return !w.skipped[job] && job.endless() }) {
		return ""
	}
	for _, job := range w.Jobs {
		if w.skipped[job] || job.progress.checkpointed || job.Only != nil {
			continue
		}
		for _, vertex := range job.Plan.Vertices {
			if len(vertex.Inputs) > 0 {
				metrics, _ := w.Cluster.Metrics().OfVertex(ctx, job.ID, vertex.ID, recordsInMetric.MatchString)
				counts += fmt.Sprint(metrics)
			}
		}
	}
	return counts
}
