package runner

import (
	"context"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
)

func (r *Attached) exec(ctx context.Context, step *spec.Exec) error {
	r.executed = true
	// A command may stop a job on purpose.
	defer r.jobs.noteEnded(ctx, flink.Canceled, flink.Cancelling)
	return r.runProgram(ctx, step.Prints, func(ctx context.Context, out *printed) error {
		command := engine.Command{Args: []string{"bash", "-c", step.Run}, Stdout: out, Stderr: out}
		status, err := r.lab.Exec(ctx, step.Service, command)
		if err == nil && status != 0 {
			return problem.Failure("the command exited with status %d", status)
		}
		return err
	})
}
