package runner

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/stack"
)

// cleanupLimit bounds clean-up, which goes on after an interrupt.
const cleanupLimit = time.Minute

// Attached takes steps in a lab that is up. It remembers, from one call of Do
// to the next, their tables, jobs, savepoints and faults, and how far each
// topic has been read. It is not safe for concurrent use.
type Attached struct {
	host    *stack.Host
	lab     *stack.Lab
	cluster *flink.Cluster
	kafka   *kafkaConnection
	sql     *sqlSession

	step  *currentStep
	later *laterSteps

	jobs       *jobSet
	faults     *faults
	topics     *topicReads
	queries    unsureQueries
	savepoints savepoints
	logs       logMarks

	waits    *waiter
	watcher  *watcher
	injector *injector
}

// Attach prepares to take steps in a lab. The caller closes what it returns.
func Attach(host *stack.Host, lab *stack.Lab) *Attached {
	r := &Attached{
		host: host, lab: lab, cluster: lab.Flink(), kafka: &kafkaConnection{lab: lab},
		step: &currentStep{}, later: &laterSteps{}, savepoints: savepoints{},
		faults: &faults{lab: lab.Spec, model: lab.Model.Services, broken: map[string]string{}},
		logs:   logMarks{lab: lab, since: time.Now(), found: map[string]time.Time{}},
	}
	r.jobs = &jobSet{
		cluster: r.cluster, faults: r.faults, later: r.later,
		foreign: map[string]*pipeline.Job{}, produced: map[string]bool{},
	}
	r.sql = &sqlSession{lab: lab, jobs: r.jobs, faults: r.faults, step: r.step}
	r.watcher = &watcher{lab: lab, jobs: r.jobs, faults: r.faults, later: r.later}
	r.waits = &waiter{
		lab: lab, kafka: r.kafka, jobs: r.jobs, faults: r.faults, later: r.later, step: r.step,
		longestWithin: DefaultWithin,
	}
	r.topics = &topicReads{
		kafka: r.kafka, jobs: r.jobs, faults: r.faults, waits: r.waits, step: r.step, last: map[string]*topic{},
	}
	r.injector = &injector{
		lab: lab, jobs: r.jobs, faults: r.faults, sql: r.sql, waits: r.waits, watcher: r.watcher,
		later: r.later, step: r.step,
	}
	return r
}

// Do takes steps until one fails, and returns a result for each. The error is
// that of the failed step, masked.
func (r *Attached) Do(ctx context.Context, steps []Step) ([]StepResult, error) {
	results := skipped(steps)
	for _, step := range steps {
		r.waits.longestWithin = max(r.waits.longestWithin, step.Within())
	}
	for i, step := range steps {
		r.step.StepResult, r.later.steps = &results[i], steps[i+1:]
		err := record(ctx, &results[i], r.lab.Mask, func(ctx context.Context) error { return r.take(ctx, step.verb()) })
		r.step.showNotes(ctx)
		if err != nil {
			return results, fmt.Errorf("%s: %w", cmp.Or(step.At.String(), step.Verb()), err)
		}
	}
	return results, nil
}

// take runs one verb, with the waits and checks that its traits ask for.
func (r *Attached) take(ctx context.Context, v verb) error {
	is := v.traits()
	r.queries.before(is)
	if !is.expectsError {
		for _, j := range r.jobs.list {
			j.used = j.matched
		}
	}
	if is.needsStartedJobs {
		if err := r.watcher.during(ctx, r.waits.awaitStart); err != nil {
			return err
		}
	}
	if !is.watched {
		return v.run(ctx, r)
	}
	err := r.watcher.during(ctx, func(ctx context.Context) error { return v.run(ctx, r) })
	if err == nil && is.checksOutput {
		return r.jobs.afterRest(ctx)
	}
	return err
}

// Finish waits for the jobs to finish with their input, and checks that none has failed,
// no service has died, and no record or row has arrived since the last check of it.
func (r *Attached) Finish(ctx context.Context) StepResult {
	result := finalCheck()
	r.step.StepResult, r.later.steps = &result, nil
	_ = record(ctx, &result, r.lab.Mask, func(ctx context.Context) error {
		if err := r.watcher.checkServices(ctx); err != nil {
			return err
		}
		if err := r.watcher.during(ctx, r.topics.expectNothingMore); err != nil {
			return err
		}
		if err := r.queries.checkAgain(ctx, r); err != nil {
			return err
		}
		return r.jobs.afterRest(ctx)
	}) // the result has its failure
	r.step.showNotes(ctx)
	return result
}

// Rest waits until the lab's jobs have finished with their input, as far as that can be known without a
// checkpoint. It is for a check that then reads the topic itself.
func (r *Attached) Rest(ctx context.Context, topic string, within time.Duration) error {
	r.step.StepResult = &StepResult{}
	_, err := r.waits.rest(ctx, pipeline.Goal{Topics: []string{topic}, Within: within, Settle: DefaultSettle})
	return r.lab.MaskError(err)
}

// CancelJobs cancels the jobs that the steps have started, even if ctx has ended.
func (r *Attached) CancelJobs(ctx context.Context) error { return r.jobs.cancelFrom(ctx, 0) }

// Close ends the SQL session and the connections to Kafka. Jobs run on.
func (r *Attached) Close(ctx context.Context) {
	r.sql.close(ctx)
	r.kafka.close()
}
