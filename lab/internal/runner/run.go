package runner

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/problem"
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

	client  *kafka.Client
	session *stack.SQL
	// statements holds all that were sent, and definitions those that a new session needs
	// to go on where the last one ended.
	statements, definitions []string
	jobs                    *jobSet
	topics                  map[string]*topic
	savepoints              map[string]string
	faults                  *faults
	logs                    logMarks
	// logged holds the errors that were found in a service's log. The service may have exited with one.
	logged []*Error
	// executed says that an exec step has run.
	executed bool
	// longestWithin is the patience of the waits that have no within of their own.
	longestWithin time.Duration

	// step is the result being filled in.
	step    *StepResult
	outlook *outlook
	// shown holds the notes that the user was told last.
	shown []string
}

// Attach prepares to take steps in a lab. The caller closes what it returns.
func Attach(host *stack.Host, lab *stack.Lab) *Attached {
	r := &Attached{
		host: host, lab: lab, cluster: lab.Flink(), longestWithin: DefaultWithin, outlook: &outlook{},
		topics: map[string]*topic{}, savepoints: map[string]string{},
		faults: &faults{lab: lab.Spec, model: lab.Model.Services, broken: map[string]string{}},
		logs:   logMarks{lab: lab, since: time.Now(), found: map[string]time.Time{}},
	}
	r.jobs = &jobSet{
		cluster: r.cluster, faults: r.faults, outlook: r.outlook,
		foreign: map[string]*pipeline.Job{}, produced: map[string]bool{},
	}
	return r
}

// Do takes steps until one fails, and returns a result for each. The error is
// that of the failed step, masked.
func (r *Attached) Do(ctx context.Context, steps []Step) ([]StepResult, error) {
	results := skipped(steps)
	for _, step := range steps {
		r.longestWithin = max(r.longestWithin, step.Within())
	}
	for i, step := range steps {
		r.step, r.outlook.ahead = &results[i], steps[i+1:]
		err := record(ctx, r.step, r.lab.Mask, func(ctx context.Context) error { return r.take(ctx, step) })
		if r.showNotes(ctx); err != nil {
			return results, fmt.Errorf("%s: %w", cmp.Or(step.At.String(), step.Verb()), err)
		}
	}
	return results, nil
}

func (r *Attached) take(ctx context.Context, step Step) error {
	if step.Error != nil {
		return r.expectError(ctx, step.Error)
	}
	for _, j := range r.jobs.list {
		j.used = j.matched
	}
	if step.Produce != nil || step.SQL != nil || step.Submit != nil || step.Exec != nil {
		if err := r.watching(ctx, r.awaitStart); err != nil {
			return err
		}
	}
	switch {
	case step.Cancel != nil:
		return r.cancel(ctx)
	case step.Exec != nil:
		return r.exec(ctx, step.Exec)
	case step.Change != nil:
		return r.change(ctx, step.Change)
	case step.Fault != nil:
		return r.fault(ctx, step.Fault)
	case step.ACL != nil:
		return r.acl(ctx, step.ACL)
	}
	err := r.watching(ctx, func(ctx context.Context) error { return r.takeWatched(ctx, step) })
	if err == nil && (step.Expect != nil || step.Query != nil) {
		return r.jobs.afterRest(ctx)
	}
	return err
}

// takeWatched takes a step during which no job may fail and no service die.
func (r *Attached) takeWatched(ctx context.Context, step Step) error {
	switch {
	case step.SQL != nil && step.SQL.Service != "":
		return r.sqlInDatabase(ctx, step.SQL)
	case step.Query != nil && step.Query.Service != "":
		return r.queryInDatabase(ctx, step.Query)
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

// Finish waits for the jobs to finish with their input, and checks that none has failed,
// no service has died, and no record has arrived since the last expect on its topic.
func (r *Attached) Finish(ctx context.Context) StepResult {
	result := finalCheck()
	r.step, r.outlook.ahead = &result, nil
	_ = record(ctx, &result, r.lab.Mask, func(ctx context.Context) error {
		if err := r.checkServices(ctx); err != nil {
			return err
		}
		if err := r.watching(ctx, r.expectNothingMore); err != nil {
			return err
		}
		return r.jobs.afterRest(ctx)
	}) // the result has its failure
	r.showNotes(ctx)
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
