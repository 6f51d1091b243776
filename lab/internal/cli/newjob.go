package cli

import (
	"context"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/stack"
)

// catchUpLimit is how long a command watches a new job read what its topics already hold.
const catchUpLimit = 15 * time.Second

// watchNewJob fails if a job that has just started dies on the records that are waiting for it.
// An interrupt ends only the watching.
func watchNewJob(ctx context.Context, lab *stack.Lab, id string, plan *flink.Plan) error {
	announce := time.AfterFunc(longPhase, func() {
		progress.Notice(ctx, "Job %s has started. Waiting for it to read what its topics already hold.", id)
	})
	began := time.Now()
	err := pipeline.CatchUp(ctx, lab, id, plan, catchUpLimit)
	announce.Stop()
	switch {
	case ctx.Err() != nil:
		progress.Notice(ctx, "Job %s runs on.", id)
	case err != nil:
		// If it kept restarting, it would run beside the fixed job. The job's error matters more than Cancel's.
		_ = lab.Flink().Cancel(ctx, id)
	case time.Since(began) >= catchUpLimit:
		progress.Notice(ctx, "Job %s has not read all of its input yet. `lab status` shows if it fails later.", id)
	}
	return err
}
