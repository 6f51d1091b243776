package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/wait"
)

// waiter is one wait for a pipeline.
type waiter struct {
	*Pipeline
	goal     Goal
	deadline time.Time
	outcome  Outcome
	// existingTopics holds the lab's topics, as of the last catchUp.
	existingTopics []string
	// skipped holds the jobs that have ended, and the optional ones that were given up on.
	skipped map[*Job]bool
}

func (p *Pipeline) newWaiter(goal Goal) *waiter {
	return &waiter{Pipeline: p, goal: goal, deadline: time.Now().Add(goal.Within), skipped: map[*Job]bool{}}
}

// errNothingToWaitFor says that a job has finished, or reads none of the topics that matter.
var errNothingToWaitFor = errors.New("there is nothing to wait for")

// forEachJob calls work for each job that is not skipped. The error of an optional job becomes a doubt.
func (w *waiter) forEachJob(ctx context.Context, work func(context.Context, *Job) error) error {
	for _, job := range w.Jobs {
		if w.skipped[job] {
			continue
		}
		job.givenUp = false
		err := work(ctx, job)
		switch {
		case err == nil:
		case errors.Is(err, errNothingToWaitFor):
			w.skipped[job] = true
		case job.Optional && ctx.Err() == nil:
			w.skipped[job] = true
			job.givenUp = true
			w.outcome.Doubt("%v", err)
		default:
			return err
		}
	}
	return nil
}

// Unfinished is the error of a wait that timed out. It says how far the pipeline had come.
type Unfinished struct {
	After time.Duration
	State error
}

func (u *Unfinished) Error() string { return fmt.Sprintf("after %s, %v", u.After, u.State) }

// shortestWait lets a wait that begins at the deadline check at least once.
const shortestWait = 2 * time.Second

func (w *waiter) timeLeft() time.Duration { return max(time.Until(w.deadline), shortestWait) }

// until polls for as long as the goal allows.
func (w *waiter) until(ctx context.Context, probe func(context.Context) error) error {
	err := wait.For(ctx, "the pipeline", w.timeLeft(), probe)
	if timeout, timedOut := errors.AsType[*wait.Timeout](err); timedOut {
		return problem.Failure("%w", &Unfinished{w.goal.Within, timeout.Last}).
			Try("If the job is only slow, give the step a longer within. `lab logs` shows what it is doing.")
	}
	return err
}

func (w *waiter) isDown(host string) bool { return w.Down != nil && w.Down(host) }

func (w *waiter) refreshMetrics(ctx context.Context) error {
	return w.Cluster.Metrics().Refresh(ctx, w.timeLeft(), w.isDown)
}
