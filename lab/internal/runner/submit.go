package runner

import (
	"context"

	"flinklab/lab/internal/stack"
)

func (r *Attached) submit(ctx context.Context, step *Submit) error {
	submission, err := r.prepare(ctx, step)
	if err != nil {
		return err
	}
	return r.runProgram(ctx, step.Prints, func(ctx context.Context, out *printed) error {
		submission.Stdout = out
		return r.lab.Submit(ctx, submission)
	})
}

// prepare builds the job if it is given as source.
func (r *Attached) prepare(ctx context.Context, step *Submit) (s stack.Submission, err error) {
	s = stack.Submission{Jar: step.Jar.Path, Class: step.Class, Job: func(id string) { r.jobs.adopt(ctx, id, nil) }}
	if s.Savepoint, err = r.savepointLocation(step.From); err != nil {
		return s, err
	}
	s.Args = r.lab.Model.Services.ExpandArgs(step.Args)
	if step.Source.IsZero() {
		return s, nil
	}
	source, err := step.Source.FS()
	if err == nil {
		s.Jar, err = r.lab.BuildJob(ctx, source)
	}
	return s, err
}
