package stack

import (
	"context"

	"flinklab/lab/internal/flink"
)

// Plan returns the graph of a job that the session has started, with the options of its tables. It is not masked.
func (s *SQL) Plan(ctx context.Context, jobID string) (*flink.Plan, error) {
	return s.session.Plan(ctx, jobID)
}

// Settings returns the session's options. They are not masked.
func (s *SQL) Settings(ctx context.Context) map[string]string { return s.session.Settings(ctx) }
