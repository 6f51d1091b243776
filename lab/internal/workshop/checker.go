package workshop

import (
	"context"
	"slices"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/wait"
)

const (
	// outputTimeout is how long a check gives a running job to write its records.
	outputTimeout = 2 * time.Second
	// restTimeout is how long a check waits for the jobs to finish with their input.
	restTimeout = 20 * time.Second
)

// checker runs checks on a lab and a work folder, and changes neither.
type checker struct {
	host   *stack.Host
	lab    *stack.Lab
	folder string
}

func newChecker(s *Session) checker { return checker{host: s.host, lab: s.Lab, folder: s.Folder()} }

// retry runs a check once, and then again until it passes or the timeout is over. It returns the last failure.
func (c checker) retry(ctx context.Context, check *Check, timeout time.Duration) error {
	failure := c.once(ctx, check)
	if failure != nil && check.Topic != nil && c.anyJobWorks(ctx) {
		timeout = max(timeout, outputTimeout)
	}
	if failure == nil || timeout == 0 {
		return failure
	}
	err := wait.For(ctx, "the check", timeout, func(limited context.Context) error {
		err := c.once(limited, check)
		if limited.Err() == nil {
			failure = err
		}
		return err
	})
	if err == nil {
		return nil
	}
	return failure
}

func (c checker) once(ctx context.Context, check *Check) error {
	switch {
	case check.Topic != nil:
		return c.checkTopic(ctx, check.Topic)
	case check.Job != nil:
		return c.checkJob(ctx, check.Job)
	}
	return c.checkSteps(ctx, check)
}

func (c checker) anyJobWorks(ctx context.Context) bool {
	jobs, _ := c.lab.Flink().Jobs(ctx)
	return slices.ContainsFunc(jobs, flink.Job.Working)
}
