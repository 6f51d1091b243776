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
	// Most sinks go by their table's own name, and older kinds by its whole path.
	tableWriter = regexp.MustCompile(`^(.+)\[\d+\]: Writer$`)
	tableSink   = regexp.MustCompile(`^Sink\(table=\[([^.\]]+)\.([^.\]]+)\.([^\]]+)\]`)
	optionHint  = regexp.MustCompile(`OPTIONS (?:inheritPath:\[[^\]]*\] )?options:\{(.*)\}`)
)

// Table is the WITH clause of a table. It is empty if that is not known.
type Table map[string]string

// IsKafka reports whether the table is on one of Kafka's two connectors.
func (t Table) IsKafka() bool { return t["connector"] == "kafka" || t["connector"] == "upsert-kafka" }

// Topics returns those of the existing topics that the table names, or that its pattern matches.
// Known is false if the table is not on Kafka, or if only Java understands its pattern.
func (t Table) Topics(existing []string) (topics []string, known bool) {
	if !t.IsKafka() {
		return nil, false
	}
	if t["topic"] != "" {
		for name := range strings.SplitSeq(t["topic"], ";") {
			topics = append(topics, strings.TrimSpace(name))
		}
		return topics, true
	}
	pattern, err := regexp.Compile("^(?:" + t["topic-pattern"] + ")$")
	for _, name := range existing {
		if err == nil && pattern.MatchString(name) {
			topics = append(topics, name)
		}
	}
	return topics, err == nil
}

// Bounded reports whether a scan of the table ends. It counts a connector that it
// does not know as unbounded, so that no statement waits for ever on a guess.
func (t Table) Bounded() bool {
	switch t["connector"] {
	case "kafka", "upsert-kafka":
		mode := t["scan.bounded.mode"]
		return mode != "" && !strings.EqualFold(mode, "unbounded")
	case "filesystem":
		return t["source.monitor-interval"] == ""
	case "jdbc":
		return true
	case "datagen":
		for key, value := range t {
			if key == "number-of-rows" || strings.HasSuffix(key, ".kind") && value == "sequence" {
				return true
			}
		}
	}
	return false
}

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

// Collects reports whether the operator is the sink that hands a query's rows to its client.
func (o Operator) Collects() bool {
	return strings.Contains(o.Description, "anonymous_collect") || strings.Contains(o.Description, "Collect table sink")
}

// table returns the WITH clause of a table, or nothing if it cannot be shown.
func (s *Session) table(ctx context.Context, path []string) Table {
	quoted := make([]string, len(path))
	for i, name := range path {
		quoted[i] = "`" + strings.ReplaceAll(name, "`", "``") + "`"
	}
	var ddl string
	_, _ = s.Execute(ctx, "SHOW CREATE TABLE "+strings.Join(quoted, "."), Output{Row: func(row Row) bool {
		ddl = row.Cells()[0]
		return false
	}})
	return sqltext.ShownOptions(ddl)
}

// Settings returns the session's options, or nothing if they cannot be shown.
func (s *Session) Settings(ctx context.Context) map[string]string {
	settings := map[string]string{}
	_, _ = s.Execute(ctx, "SET", Output{Row: func(row Row) bool {
		if cells := row.Cells(); len(cells) == 2 {
			settings[cells[0]] = cells[1]
		}
		return true
	}})
	return settings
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
