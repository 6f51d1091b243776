package runner

import (
	"context"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runtime"
)

func (r *Attached) exec(ctx context.Context, step *Exec) error {
	r.executed = true
	// A command may stop a job on purpose.
	defer r.jobs.noteEnded(ctx, flink.Canceled, flink.Cancelling)
	return r.runProgram(ctx, step.Prints, func(ctx context.Context, out *printed) error {
		shell := r.lab.Model.Services.Find(step.Service).Shell()
		command := runtime.Command{Args: []string{shell, "-c", step.Run}, Stdout: out, Stderr: out}
		status, err := r.lab.Containers.Exec(ctx, step.Service, command)
		if err == nil && status != 0 {
			return problem.Failure("the command exited with status %d", status)
		}
		return err
	})
}
