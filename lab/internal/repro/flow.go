package repro

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/wait"
)

// Flows cancels the lab's jobs, runs the PipelineFile in its folder, and succeeds once every
// expected record has newly arrived on OutputTopic, and the job is at rest. The job runs on.
func (t *Trial) Flows(ctx context.Context, within time.Duration) error {
	// A running job's Kafka login can stand in for a broken one.
	if err := t.Lab.Flink().CancelAll(ctx); err != nil {
		return err
	}
	client, err := t.kafka()
	if err != nil {
		return err
	}
	output := client.NewReader(OutputTopic, kafka.ReadOptions{})
	if err := readToEnd(ctx, output, func(records.Record) error { return nil }); err != nil {
		return err
	}
	limited, cancel := context.WithTimeoutCause(ctx, within, problem.Failure("the job of %s did not start within %s", PipelineFile, within))
	defer cancel()
	job, err := t.runPipeline(limited)
	if err != nil && limited.Err() != nil {
		return context.Cause(limited)
	}
	if err != nil {
		return err
	}
	passedOn, err := t.awaitOutput(ctx, output, job.ID, within)
	if err != nil {
		return err
	}
	// The job may yet fail on a later record, or pass on one that it should drop.
	p := pipeline.New(t.Lab, client, job)
	if _, err := p.Rest(ctx, pipeline.Goal{Topics: []string{OutputTopic}, Within: within, Settle: runner.DefaultSettle}); err != nil {
		return cmp.Or(t.jobFailure(ctx, job.ID), t.Lab.MaskError(err))
	}
	err = readToEnd(ctx, output, func(record records.Record) error {
		passedOn = append(passedOn, string(record.Value))
		return nil
	})
	for _, value := range passedOn {
		if slices.Contains(t.recipe.input, value) && !slices.Contains(t.recipe.output, value) {
			return problem.Failure("the job wrote %s to %s, where it does not belong", value, OutputTopic)
		}
	}
	return err
}

func readToEnd(ctx context.Context, reader *kafka.Reader, visit func(records.Record) error) (err error) {
	for caughtUp := false; !caughtUp && err == nil; {
		caughtUp, err = reader.Poll(ctx, visit)
	}
	return err
}

// awaitOutput returns the values that have arrived by the time that the expected ones have.
func (t *Trial) awaitOutput(
	ctx context.Context, output *kafka.Reader, job string, within time.Duration,
) (values []string, err error) {
	missing := slices.Clone(t.recipe.output)
	tick := func(record records.Record) error {
		values = append(values, string(record.Value))
		if i := slices.Index(missing, string(record.Value)); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		}
		return nil
	}
	err = wait.For(ctx, "records on "+OutputTopic, within, func(ctx context.Context) error {
		if _, err := output.Poll(ctx, tick); err != nil || len(missing) == 0 {
			return err
		}
		if failure := t.jobFailure(ctx, job); failure != nil {
			return wait.Stop(failure)
		}
		return fmt.Errorf("%d of %d are missing, such as %s", len(missing), len(t.recipe.output), missing[0])
	})
	return values, err
}

// jobFailure returns why a job has failed or restarted, or nil if that is not known to have happened.
func (t *Trial) jobFailure(ctx context.Context, id string) error {
	cluster := t.Lab.Flink()
	if job, found, _ := cluster.Job(ctx, id); found && !job.Working() {
		if failure := cluster.LastFailure(ctx, job); failure != nil {
			return t.Lab.MaskError(failure.Problem())
		}
	}
	return nil
}

// runPipeline runs the file as it is now, and returns the last job that it started.
func (t *Trial) runPipeline(ctx context.Context) (*pipeline.Job, error) {
	statements, err := t.readPipeline()
	if err != nil {
		return nil, err
	}
	sql, err := t.Lab.OpenSQL(ctx)
	if err != nil {
		return nil, err
	}
	defer sql.Close(ctx)
	job := &pipeline.Job{}
	for _, statement := range statements {
		output := flink.Output{Job: func(id string) { job.ID = id }, Row: func(flink.Row) bool { return false }}
		if _, err := sql.Execute(ctx, statement.Text, output); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", PipelineFile, statement.Line, err)
		}
	}
	if job.ID == "" {
		return nil, problem.Failure("%s starts no job", PipelineFile).Try("End it with an INSERT into the topic %s.", OutputTopic)
	}
	if job.Plan, err = sql.Plan(ctx, job.ID); err != nil {
		return nil, err
	}
	state, _, err := t.Lab.Flink().Job(ctx, job.ID)
	job.Started(state)
	return job, err
}

func (t *Trial) readPipeline() ([]sqltext.Statement, error) {
	sql, err := t.folder().Read(PipelineFile)
	if err != nil {
		return nil, err
	}
	return stack.ReadScript(PipelineFile, bytes.NewReader(sql))
}
