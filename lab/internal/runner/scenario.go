package runner

import (
	"context"
	"time"

	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/wait"
)

// Options adjust how a scenario runs.
type Options struct {
	// Lab, if set, is a lab that is up, to use in place of a new one.
	Lab *stack.Lab
	// Keep leaves the lab, its jobs and its topics as the scenario ends.
	Keep  bool
	Stock bool
	// Evidence is where a failure leaves a folder. If it is empty, none is left.
	Evidence string
}

// Run takes a scenario's steps in a lab of its own, or in options.Lab, and
// cleans up after them even if ctx has ended.
func Run(ctx context.Context, host *stack.Host, scenario *Scenario, options Options) Result {
	result := newResult(scenario)
	var provider labProvider = &ownLab{host: host, options: options}
	if options.Lab != nil {
		shared := &sharedLab{lab: options.Lab}
		defer shared.release()
		provider = shared
	}
	setUp := StepResult{Verb: "up", Title: provider.title()}
	var lab *stack.Lab
	err := record(ctx, &setUp, sqltext.Mask, func(ctx context.Context) (err error) {
		lab, err = provider.enter(ctx, scenario)
		if lab != nil {
			settings := lab.Spec
			settings.Kafka.Topics = scenario.Lab.Kafka.Topics // a shared lab's own are not the scenario's
			result.Lab, err = Describe(lab.Name, settings), lab.MaskError(err)
		}
		return err
	})
	steps, end := skipped(scenario.Steps), finalCheck()
	if lab == nil {
		result.conclude(setUp, steps, end)
		return result
	}
	run := Attach(host, lab)
	defer run.Close(ctx)
	run.jobs.shared = options.Lab != nil
	if err == nil {
		steps, err = run.Do(ctx, scenario.Steps)
	}
	if err == nil {
		end = run.Finish(ctx)
	}
	result.conclude(setUp, steps, end)
	if result.Failure != nil && ctx.Err() == nil && options.Evidence != "" {
		result.saveEvidence(ctx, lab, options.Evidence)
	}
	result.Lab.Kept = options.Keep
	if !options.Keep {
		result.leave(ctx, provider, run)
	}
	result.Duration = time.Since(result.Start)
	return result
}

// labProvider gives a scenario its lab, and cleans up afterwards.
type labProvider interface {
	title() string
	// enter returns a lab, even with an error, if there is something to leave.
	enter(ctx context.Context, scenario *Scenario) (*stack.Lab, error)
	leave(ctx context.Context, run *Attached) error
}

// newResult returns the result of a scenario that has not run.
func newResult(scenario *Scenario) Result {
	return Result{
		Scenario: scenario.ID, Title: scenario.Title, Path: scenario.Path, Reads: scenario.Reads,
		Lab: Describe("", scenario.Lab), Status: Skipped, Start: time.Now(), Steps: []StepResult{},
	}
}

func (r *Result) conclude(setUp StepResult, steps []StepResult, end StepResult) {
	r.Steps = append(append([]StepResult{setUp}, steps...), end)
	r.Status, r.Duration = Passed, time.Since(r.Start)
	for _, step := range r.Steps {
		if step.Failure != nil {
			r.Status, r.Failure = Failed, step.Failure
		}
	}
}

// leave fails a scenario that had passed if something of it is left behind.
func (r *Result) leave(ctx context.Context, provider labProvider, run *Attached) {
	ctx, cancel := wait.CleanupContext(ctx, cleanupLimit)
	defer cancel()
	err := provider.leave(slowPhasesOnly(ctx), run)
	switch {
	case err == nil:
	case r.Failure == nil:
		r.Status, r.Failure = Failed, describeFailure(err, run.lab.Mask)
		r.Failure.Message = "cannot clean up: " + r.Failure.Message
	default:
		progress.Notice(ctx, "Cannot clean up: %v", run.lab.MaskError(err))
	}
}
