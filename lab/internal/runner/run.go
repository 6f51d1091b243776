package runner

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
)

// tidyLimit bounds clean-up, which goes on after an interrupt.
const tidyLimit = time.Minute

// Attached takes steps in a lab that is up. It remembers, from one call of Do
// to the next, their tables, jobs, savepoints and faults, and how far each
// topic has been read. It is not safe for concurrent use.
type Attached struct {
	host    *stack.Host
	lab     *stack.Lab
	cluster *flink.Cluster
	// shared says that the lab has jobs of others, which no step may touch.
	shared bool
	since  time.Time

	client  *kafka.Client
	session *stack.SQL
	// definitions are the statements that a new session needs to go on where the last one ended.
	definitions []string
	jobs        []*job
	topics      map[string]*topic
	savepoints  map[string]string
	// broken holds the services that a step has put out of action.
	broken map[string]bool
	// logged holds when each expected error was last found in a log, so that no line counts twice.
	logged map[string]time.Time
	// met holds the errors that were found in a log. A job that throws one fails no later step.
	met []*spec.Error

	// step is the result being filled in, and ahead are the steps after it.
	step  *StepResult
	ahead []spec.Step
}

// Attach prepares to take steps in a lab. The caller closes what it returns.
func Attach(host *stack.Host, lab *stack.Lab) *Attached {
	return &Attached{
		host: host, lab: lab, cluster: lab.Flink(), since: time.Now(),
		topics: map[string]*topic{}, savepoints: map[string]string{}, broken: map[string]bool{}, logged: map[string]time.Time{},
	}
}

// Do takes steps until one fails, and returns a result for each. The error is
// that of the failed step, masked.
func (r *Attached) Do(ctx context.Context, steps []spec.Step) ([]StepResult, error) {
	results := skipped(steps)
	for i, step := range steps {
		r.step, r.ahead = &results[i], steps[i+1:]
		if err := record(ctx, r.step, r.lab.Mask, func(ctx context.Context) error { return r.take(ctx, step) }); err != nil {
			return results, fmt.Errorf("%s: %w", cmp.Or(step.At.String(), step.Verb()), err)
		}
	}
	return results, nil
}

func (r *Attached) take(ctx context.Context, step spec.Step) error {
	switch {
	case step.Cancel != nil:
		return r.cancel(ctx)
	case step.Error != nil:
		return r.expectError(ctx, step.Error)
	case step.Exec != nil:
		return r.exec(ctx, step.Exec)
	case step.Change != nil:
		return r.disturbing(ctx, func() error { return r.change(ctx, step.Change) })
	case step.Fault != nil:
		return r.disturbing(ctx, func() error { return r.fault(ctx, step.Fault) })
	case step.ACL != nil:
		return r.disturbing(ctx, func() error { return r.acl(ctx, step.ACL) })
	}
	return r.watching(ctx, func(ctx context.Context) error { return r.takeWatched(ctx, step) })
}

// takeWatched takes a step during which no job may fail and no service die.
func (r *Attached) takeWatched(ctx context.Context, step spec.Step) error {
	switch {
	case step.SQL != nil:
		return r.sql(ctx, step.SQL)
	case step.Query != nil:
		return r.query(ctx, step.Query)
	case step.Produce != nil:
		return r.produce(ctx, step.Produce)
	case step.Expect != nil:
		return r.expect(ctx, step.Expect)
	case step.Submit != nil:
		return r.submit(ctx, step.Submit)
	case step.Checkpoint != nil:
		return r.checkpoint(ctx, step.Checkpoint.Within)
	case step.Savepoint != nil:
		return r.savepoint(ctx, step.Savepoint)
	}
	return problem.Input("the step has no verb")
}

// finish checks that no job has failed, no service has died, and no record has
// arrived since the last expect on its topic.
func (r *Attached) finish(ctx context.Context) StepResult {
	result := finalCheck()
	r.step, r.ahead = &result, nil
	_ = record(ctx, &result, r.lab.Mask, func(ctx context.Context) error {
		if err := r.checkHealth(ctx); err != nil {
			return err
		}
		return r.watching(ctx, r.expectNothingMore)
	}) // the result has its failure
	return result
}

// Close ends the SQL session and the connections to Kafka. Jobs run on.
func (r *Attached) Close(ctx context.Context) {
	r.closeSession(ctx)
	if r.client != nil {
		r.client.Close()
	}
}

func (r *Attached) kafka() (_ *kafka.Client, err error) {
	if r.client == nil {
		r.client, err = r.lab.Kafka()
	}
	return r.client, err
}
