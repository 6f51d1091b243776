package flink

import (
	"context"
	"html"
	"maps"
	"regexp"
	"strings"
)

var (
	tableScan  = regexp.MustCompile(`TableSourceScan\(table=\[\[([^,\]]+), ([^,\]]+), ([^,\]]+)(.*)`)
	optionHint = regexp.MustCompile(`OPTIONS (?:inheritPath:\[[^\]]*\] )?options:\{(.*)\}`)
	ddlOption  = regexp.MustCompile(`(?m)^\s*'([^']+)' = '(.*)',?$`)
)

// bounded reports whether a job will finish by itself. Flink does not tell, so
// this looks at the options of each table that the job's plan reads. Known is
// false while there is no plan.
func (s *Session) bounded(ctx context.Context, jobID string) (bounded, known bool) {
	var page struct {
		Plan struct {
			Type  string
			Nodes []struct{ Description string }
		}
	}
	if s.cluster.api.get(ctx, "/jobs/"+jobID+"/plan", &page) != nil || len(page.Plan.Nodes) == 0 {
		return false, false
	}
	if page.Plan.Type == "BATCH" {
		return true, true
	}
	for _, node := range page.Plan.Nodes {
		for operator := range strings.SplitSeq(node.Description, "<br/>") {
			scan := tableScan.FindStringSubmatch(html.UnescapeString(operator))
			if scan == nil {
				continue
			}
			options := s.tableOptions(ctx, scan[1:4])
			maps.Copy(options, hintedOptions(scan[4]))
			if !boundedSource(options) {
				return false, true
			}
		}
	}
	return true, true
}

// tableOptions returns the WITH clause of a table, or nothing if it cannot be shown.
func (s *Session) tableOptions(ctx context.Context, path []string) map[string]string {
	quoted := make([]string, len(path))
	for i, name := range path {
		quoted[i] = "`" + strings.ReplaceAll(name, "`", "``") + "`"
	}
	var ddl string
	_, _ = s.Execute(ctx, "SHOW CREATE TABLE "+strings.Join(quoted, "."), Output{Row: func(row Row) bool {
		ddl = row.Cells()[0]
		return false
	}})
	options := map[string]string{}
	for _, option := range ddlOption.FindAllStringSubmatch(ddl, -1) {
		options[option[1]] = option[2]
	}
	return options
}

func hintedOptions(operator string) map[string]string {
	options := map[string]string{}
	if hint := optionHint.FindStringSubmatch(operator); hint != nil {
		for option := range strings.SplitSeq(hint[1], ", ") {
			key, value, _ := strings.Cut(option, "=")
			options[key] = value
		}
	}
	return options
}

// boundedSource counts a connector that it does not know as unbounded, so that
// no statement waits for ever on a guess.
func boundedSource(options map[string]string) bool {
	switch options["connector"] {
	case "kafka", "upsert-kafka":
		mode := options["scan.bounded.mode"]
		return mode != "" && !strings.EqualFold(mode, "unbounded")
	case "filesystem":
		return options["source.monitor-interval"] == ""
	case "jdbc":
		return true
	case "datagen":
		for key, value := range options {
			if key == "number-of-rows" || strings.HasSuffix(key, ".kind") && value == "sequence" {
				return true
			}
		}
	}
	return false
}
