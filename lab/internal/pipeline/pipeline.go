// Package pipeline waits until Flink's jobs have finished with their input, so that a check of
// their output rests on their state and not on the clock.
//
// A job is at rest when it runs, its sources have read to the ends of their topics, its
// timers have fired, and a checkpoint has then pushed everything through to its sinks.
// Where that cannot be known, the outcome has a doubt, and a quiet period stands in.
package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/wait"
)

// spareRounds is how many rounds a pipeline may take beyond one for each job, as a loop through a topic does.
const spareRounds = 30

// Pipeline is some jobs in one lab. It is not safe for concurrent use.
type Pipeline struct {
	Cluster *flink.Cluster
	Kafka   *kafka.Client
	Brokers int
	// Jobs is best in the order of their start, which is mostly the order that records flow in.
	Jobs []*Job
	// Down, if set, tells whether a fault has put a taskmanager's host out of action.
	Down func(host string) bool
	// FaultInForce puts off the count of replayed records, since the jobs may restart yet.
	FaultInForce bool
}

// New returns a pipeline of some of a lab's jobs. The client stays the caller's.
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
	// Settle is the quiet period that stands in where there is a doubt.
	Settle time.Duration
	// NoCheckpoint, if set, is why no checkpoint may be taken, other than of a query's own job.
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

// waiter is one wait for a pipeline.
type waiter struct {
	*Pipeline
	goal     Goal
	deadline time.Time
	outcome  Outcome
	// existing holds the lab's topics, as of the last catchUp.
	existing []string
	// skipped holds the jobs that have ended, and the optional ones that were given up on.
	skipped map[*Job]bool
}

func (p *Pipeline) newWaiter(goal Goal) *waiter {
	return &waiter{Pipeline: p, goal: goal, deadline: time.Now().Add(goal.Within), skipped: map[*Job]bool{}}
}

// Rest returns once the jobs have finished with their input. One job's output may be another's
// input, so it goes round until a round finds nothing new.
func (p *Pipeline) Rest(ctx context.Context, goal Goal) (Outcome, error) {
	w := p.newWaiter(goal)
	if err := w.each(ctx, w.prepare); err != nil {
		return w.outcome, err
	}
	endless := slices.ContainsFunc(p.Jobs, (*Job).endless)
	for round := 1; ; round++ {
		changed, err := w.round(ctx)
		if err != nil {
			return w.outcome, err
		}
		if !changed || endless && round >= len(p.Jobs) {
			break
		}
		if round >= len(p.Jobs)+spareRounds {
			w.outcome.Doubt("the input keeps growing")
			break
		}
	}
	err := w.each(ctx, w.remark)
	return w.outcome, err
}

// round reports whether any job had something new to work through.
func (w *waiter) round(ctx context.Context) (changed bool, err error) {
	err = w.each(ctx, func(ctx context.Context, job *Job) error {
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
	return w.each(ctx, func(ctx context.Context, job *Job) error {
		return w.until(ctx, func(ctx context.Context) error { return w.checkRunning(ctx, job) })
	})
}

// AwaitStart returns once every source has fixed where it starts. A record that is written
// before then is lost to a source that starts at the latest offset.
func (p *Pipeline) AwaitStart(ctx context.Context, within time.Duration) error {
	w := p.newWaiter(Goal{Within: within})
	return w.each(ctx, func(ctx context.Context, job *Job) error {
		if job.started || job.Plan != nil && startsAtEarliest(job.Plan) {
			return nil
		}
		if err := w.prepare(ctx, job); err != nil {
			return err
		}
		return w.until(ctx, func(ctx context.Context) error { return w.checkStarted(ctx, job) })
	})
}

// errNothingToWaitFor says that a job has finished, or reads none of the topics that matter.
var errNothingToWaitFor = errors.New("there is nothing to wait for")

// each does work for the jobs that are not skipped. The trouble of an optional job becomes a doubt.
func (w *waiter) each(ctx context.Context, work func(context.Context, *Job) error) error {
	for _, job := range w.Jobs {
		if w.skipped[job] {
			continue
		}
		job.givenUp = false
		switch err := work(ctx, job); {
		case err == nil:
		case errors.Is(err, errNothingToWaitFor):
			w.skipped[job] = true
		case job.Optional && ctx.Err() == nil:
			w.skipped[job], job.givenUp = true, true
			w.outcome.Doubt("%v", err)
		default:
			return err
		}
	}
	return nil
}

// Unfinished is the error of a wait that ran out. It says how far the pipeline had come.
type Unfinished struct {
	After time.Duration
	State error
}

func (u *Unfinished) Error() string { return fmt.Sprintf("after %s, %v", u.After, u.State) }

// shortestTry lets a wait that begins at the deadline look at least once.
const shortestTry = 2 * time.Second

func (w *waiter) left() time.Duration { return max(time.Until(w.deadline), shortestTry) }

// until polls for as long as the goal allows.
func (w *waiter) until(ctx context.Context, probe func(context.Context) error) error {
	err := wait.For(ctx, "the pipeline", w.left(), probe)
	if timeout, late := errors.AsType[*wait.Timeout](err); late {
		return problem.Failure("%w", &Unfinished{w.goal.Within, timeout.Last}).
			Try("If the job is only slow, give the step a longer within. `lab logs` shows what it is doing.")
	}
	return err
}

func (w *waiter) isDown(host string) bool { return w.Down != nil && w.Down(host) }

func (w *waiter) refreshMetrics(ctx context.Context) error {
	return w.Cluster.Metrics().Refresh(ctx, w.left(), w.isDown)
}
