package repro

import (
	"bytes"
	"context"
	"slices"
	"time"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/yamldoc"
)

// CheckPipeline cancels the lab's jobs and runs the PipelineFile in its folder. It succeeds once every expected
// record has newly arrived on OutputTopic, and the job has finished with its input. The job keeps running.
func (r *Reproduction) CheckPipeline(ctx context.Context, within time.Duration) error {
	// The new job could reuse a running job's Kafka login, and so hide that its own is broken.
	if err := r.Lab.Flink().CancelAll(ctx); err != nil {
		return err
	}
	client, err := r.kafka()
	if err != nil {
		return err
	}
	output, err := runner.NewSearch(ctx, client, r.recipe.expectedOutput())
	if err != nil {
		return err
	}
	if err := output.Skip(ctx); err != nil {
		return err
	}
	sql, err := r.editor().folder().Read(PipelineFile)
	if err != nil {
		return err
	}
	run := runner.Attach(r.host, r.Lab)
	defer run.Close(ctx)
	if err := startJob(ctx, run, sql, within); err != nil {
		return err
	}
	if err := run.Await(ctx, output, within); err != nil {
		return err
	}
	if unwanted := output.Unwanted(); len(unwanted) > 0 {
		return problem.Failure("the job wrote %s to %s, where it does not belong", unwanted[0], OutputTopic)
	}
	return nil
}

// expectedOutput wants the recipe's output, and none of the input records that the pipeline should drop.
func (r *Recipe) expectedOutput() runner.SearchOptions {
	isOutput := func(value string) bool { return slices.Contains(r.output, value) }
	return runner.SearchOptions{
		Topic:    OutputTopic,
		Wanted:   r.output,
		Unwanted: slices.DeleteFunc(slices.Clone(r.input), isOutput),
		Rules:    records.Rules{Format: records.Text},
	}
}

// startJob runs the pipeline's SQL as a sql step.
func startJob(ctx context.Context, run *runner.Attached, sql []byte, within time.Duration) error {
	statements, startsJob, err := pipelineStatements(sql)
	if err != nil {
		return err
	}
	late := problem.Failure("the job of %s did not start within %s", PipelineFile, within)
	limited, cancel := context.WithTimeoutCause(ctx, within, late)
	defer cancel()
	step := runner.Step{SQL: &runner.SQL{Script: runner.Script{Statements: statements}}, Name: PipelineFile}
	results, err := run.Do(progress.Silent(limited), []runner.Step{step})
	switch {
	case err != nil && limited.Err() != nil:
		return context.Cause(limited)
	case err != nil:
		return results[0].Failure.Err() // it starts with the line in PipelineFile, and not with the verb
	case !startsJob:
		return problem.Failure("%s starts no job", PipelineFile).
			Try("End it with an INSERT into the topic %s.", OutputTopic)
	}
	return nil
}

// pipelineStatements leaves out queries. A learner may add one to see a topic's rows, and it would never end.
func pipelineStatements(sql []byte) (statements []runner.Statement, startsJob bool, err error) {
	script, err := stack.ReadScript(PipelineFile, bytes.NewReader(sql))
	if err != nil {
		return nil, false, err
	}
	for _, statement := range script {
		parsed := sqltext.Parse(statement.Text)
		if parsed.Kind == sqltext.Query {
			continue
		}
		startsJob = startsJob || parsed.StartsJob()
		at := yamldoc.Position{File: PipelineFile, Line: statement.Line}
		statements = append(statements, runner.Statement{Text: statement.Text, At: at})
	}
	return statements, startsJob, nil
}
