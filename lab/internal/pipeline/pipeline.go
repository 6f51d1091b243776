// Package pipeline waits until Flink's jobs have finished with their input, so that a check of
// their output rests on their state and not on the clock.
//
// A job is at rest when it runs, its sources have read to the ends of their topics, its
// timers have fired, and a checkpoint has then pushed everything through to its sinks.
// Where that cannot be known, the outcome gives the reason, called a doubt, and lab waits for a quiet period instead.
package pipeline

import (
	"context"
	"fmt"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/stack"
)

// extraRounds is how many rounds Rest may take beyond one for each job. A job that reads its own output needs them.
const extraRounds = 30

// Pipeline is some jobs in one lab. It is not safe for concurrent use.
type Pipeline struct {
	Cluster *flink.Cluster
	Kafka   *kafka.Client
	Brokers int
	// Jobs should be in the order in which they started. Records mostly flow in that order, so it saves rounds.
	Jobs []*Job
	// Down, if set, reports whether a fault has made a taskmanager's host unavailable.
	Down func(host string) bool
	// FaultActive delays the count of replayed records, because the jobs may still restart.
	FaultActive bool
}

// New returns a pipeline of some of a lab's jobs. The caller still has to close the client.
func New(lab *stack.Lab, client *kafka.Client, jobs ...*Job) *Pipeline {
	return &Pipeline{Cluster: lab.Flink(), Kafka: client, Brokers: lab.Spec.Kafka.Brokers, Jobs: jobs}
}

// Goal says what a wait is for.
type Goal struct {
	// Topics and Query are the output that will be checked. Only the processing-time windows
	// that feed them are waited for.
	Topics []string
	Query  *Job
	// AnyOutput says that the output is not known yet. Every window that fits in Within is waited for.
	AnyOutput bool
	// Within limits the wait, apart from the time that windows take.
	Within time.Duration
	// Settle is the quiet period to wait for when there is a doubt.
	Settle time.Duration
	// NoCheckpoint, if set, is the reason why no checkpoint may be taken. It does not apply to a query's own job.
	NoCheckpoint string
}

// Outcome is what a wait found out.
type Outcome struct {
	// Doubts holds the reasons why more output may still come. Each can follow "because".
	Doubts []string
	// Notes holds sentences on what the user may not expect, such as a source that emitted nothing.
	Notes []string
}

// Doubt adds a reason, once.
func (o *Outcome) Doubt(format string, args ...any) {
	if doubt := fmt.Sprintf(format, args...); !slices.Contains(o.Doubts, doubt) {
		o.Doubts = append(o.Doubts, doubt)
	}
}

// Rest returns once the jobs have finished with their input. One job's output may be another's
// input, so it checks all jobs in rounds, until a round finds nothing new.
func (p *Pipeline) Rest(ctx context.Context, goal Goal) (Outcome, error) {
	w := p.newWaiter(goal)
	if err := w.forEachJob(ctx, w.prepare); err != nil {
		return w.outcome, err
	}
	endless := slices.ContainsFunc(p.Jobs, (*Job).endless)
	for round := 1; ; round++ {
		changed, err := w.round(ctx)
		if err != nil {
			return w.outcome, err
		}
		if !changed || (endless && round >= len(p.Jobs)) {
			break
		}
		if round >= len(p.Jobs)+extraRounds {
			w.outcome.Doubt("the input keeps growing")
			break
		}
	}
	err := w.forEachJob(ctx, w.addNotes)
	return w.outcome, err
}

// round reports whether any job had something new to work through.
func (w *waiter) round(ctx context.Context) (changed bool, err error) {
	err = w.forEachJob(ctx, func(ctx context.Context, job *Job) error {
		if err := w.catchUp(ctx, job); err != nil {
			return err
		}
		worked, err := w.drain(ctx, job)
		changed = changed || worked
		return err
	})
	if err == nil && changed && len(w.outcome.Doubts) > 0 {
		err = w.awaitQuiet(ctx)
	}
	return changed, err
}

// AwaitRunning returns once every job has ended, or runs on taskmanagers that are alive.
func (p *Pipeline) AwaitRunning(ctx context.Context, within time.Duration) error {
	w := p.newWaiter(Goal{Within: within})
	return w.forEachJob(ctx, func(ctx context.Context, job *Job) error {
		return w.until(ctx, func(ctx context.Context) error { return w.checkRunning(ctx, job) })
	})
}

// AwaitStart returns once every source has chosen its starting offsets. A source that starts at
// the latest offset misses any record that is written before then.
func (p *Pipeline) AwaitStart(ctx context.Context, within time.Duration) error {
	w := p.newWaiter(Goal{Within: within})
	return w.forEachJob(ctx, func(ctx context.Context, job *Job) error {
		if job.started || (job.Plan != nil && startsAtEarliest(job.Plan)) {
			return nil
		}
		if err := w.prepare(ctx, job); err != nil {
			return err
		}
		return w.until(ctx, func(ctx context.Context) error { return w.checkStarted(ctx, job) })
	})
}
