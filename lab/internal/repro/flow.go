package repro

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/wait"
)

// Flows cancels the lab's jobs, runs the PipelineFile in its folder, and succeeds
// once every expected record has newly arrived on OutputTopic. The job runs on.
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
	for caughtUp := false; !caughtUp; {
		if caughtUp, err = output.Poll(ctx, func(records.Record) error { return nil }); err != nil {
			return err
		}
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
	return t.awaitOutput(ctx, output, job, within)
}

func (t *Trial) awaitOutput(ctx context.Context, output *kafka.Reader, job string, within time.Duration) error {
	missing := slices.Clone(t.recipe.output)
	tick := func(record records.Record) error {
		if i := slices.Index(missing, string(record.Value)); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		}
		return nil
	}
	return wait.For(ctx, "records on "+OutputTopic, within, func(ctx context.Context) error {
		if _, err := output.Poll(ctx, tick); err != nil || len(missing) == 0 {
			return err
		}
		if failure := t.jobFailure(ctx, job); failure != nil {
			return wait.Stop(failure)
		}
		return fmt.Errorf("%d of %d are missing, such as %s", len(missing), len(t.recipe.output), missing[0])
	})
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
func (t *Trial) runPipeline(ctx context.Context) (job string, err error) {
	statements, err := t.readPipeline()
	if err != nil {
		return "", err
	}
	sql, err := t.Lab.OpenSQL(ctx)
	if err != nil {
		return "", err
	}
	defer sql.Close(ctx)
	for _, statement := range statements {
		output := flink.Output{Job: func(id string) { job = id }, Row: func(flink.Row) bool { return false }}
		if _, err := sql.Execute(ctx, statement.Text, output); err != nil {
			return "", fmt.Errorf("%s:%d: %w", PipelineFile, statement.Line, err)
		}
	}
	if job == "" {
		return "", problem.Failure("%s starts no job", PipelineFile).Try("End it with an INSERT into the topic %s.", OutputTopic)
	}
	return job, nil
}

func (t *Trial) readPipeline() ([]sqltext.Statement, error) {
	sql, err := t.folder().Read(PipelineFile)
	if err != nil {
		return nil, err
	}
	return stack.ReadScript(PipelineFile, bytes.NewReader(sql))
}
