package flink

import (
	"context"
	"maps"
	"regexp"
	"strings"

	"flinklab/lab/internal/sqltext"
)

var (
	tableScan = regexp.MustCompile(`TableSourceScan\(table=\[\[([^,\]]+), ([^,\]]+), ([^,\]]+)(.*)`)
	// Most sinks are described by their table's name alone, and older kinds by its whole path.
	tableWriter = regexp.MustCompile(`^(.+)\[\d+\]: Writer$`)
	tableSink   = regexp.MustCompile(`^Sink\(table=\[([^.\]]+)\.([^.\]]+)\.([^\]]+)\]`)
	optionHint  = regexp.MustCompile(`OPTIONS (?:inheritPath:\[[^\]]*\] )?options:\{(.*)\}`)
)

// Plan returns the graph of a job that the session has started, with the options of its tables.
// Call it before the next statement, which may change those.
func (s *Session) Plan(ctx context.Context, jobID string) (*Plan, error) {
	if plan, found := s.plans.Load(jobID); found {
		return plan.(*Plan), nil
	}
	plan, err := s.cluster.Plan(ctx, jobID)
	if err != nil {
		return nil, err
	}
	s.describe(ctx, jobID, plan)
	return plan, context.Cause(ctx)
}

// bounded reports whether a job will finish by itself. Known is false while there is no plan.
func (s *Session) bounded(ctx context.Context, jobID string) (bounded, known bool) {
	plan, err := s.cluster.readPlan(ctx, jobID)
	if err != nil {
		return false, false
	}
	s.describe(ctx, jobID, plan)
	return plan.Bounded(), true
}

// describe adds to a plan what only the session knows, and keeps the plan.
func (s *Session) describe(ctx context.Context, jobID string, plan *Plan) {
	plan.SQL = true
	for _, operator := range plan.Operators() {
		if scan := tableScan.FindStringSubmatch(operator.Description); scan != nil {
			operator.Table = s.table(ctx, scan[1:4])
		} else if writer := tableWriter.FindStringSubmatch(operator.Description); writer != nil {
			operator.Table = s.table(ctx, writer[1:])
		} else if sink := tableSink.FindStringSubmatch(operator.Description); sink != nil && !operator.Collects() {
			operator.Table = s.table(ctx, sink[1:])
		} else {
			continue
		}
		maps.Copy(operator.Table, hintedOptions(operator.Description))
	}
	if plan.HasWatermarks() {
		plan.Settings = s.Settings(ctx)
	}
	s.plans.Store(jobID, plan)
}

// table returns the WITH clause of a table, or nothing if it cannot be shown.
func (s *Session) table(ctx context.Context, path []string) Table {
	quoted := make([]string, len(path))
	for i, name := range path {
		quoted[i] = quoteName(name)
	}
	var ddl string
	_, _ = s.Execute(ctx, "SHOW CREATE TABLE "+strings.Join(quoted, "."), Output{Row: func(row Row) bool {
		ddl = row.Cells()[0]
		return false
	}})
	return sqltext.ShownOptions(ddl)
}

func hintedOptions(operator string) Table {
	options := Table{}
	if hint := optionHint.FindStringSubmatch(operator); hint != nil {
		for option := range strings.SplitSeq(hint[1], ", ") {
			key, value, _ := strings.Cut(option, "=")
			options[key] = value
		}
	}
	return options
}
