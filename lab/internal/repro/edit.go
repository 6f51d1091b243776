package repro

import (
	"fmt"
	"slices"
	"strings"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/sqltext"
)

const (
	quickClientNotice = "The Kafka client's timeout is shortened from 60 s to 5 s. The message is the same."
	// connectorOption is in every table on Kafka, and so marks where further options can go.
	connectorOption = "'connector' = 'kafka',"
	quickClient     = connectorOption + `
  'properties.default.api.timeout.ms' = '5000',
  'properties.request.timeout.ms' = '4000',`
)

// Edit changes the pipeline's SQL, in which ${kafka} has been written out, and the lab.
type Edit struct {
	// Drop deletes the lines of the SQL that hold one of these texts.
	Drop    []string      `yaml:"drop"`
	Replace []Replacement `yaml:"replace"`
	Steps   []runner.Step `yaml:"steps"`
	// Copy copies files within the lab's folder, before the steps. It maps each new path to its source.
	Copy map[string]string `yaml:"copy"`
	// Late delays the first change steps until the lab is up, for changes that would stop it from starting.
	Late bool `yaml:"late"`
}

// Replacement replaces every occurrence of a text in the SQL.
type Replacement struct {
	Old string `yaml:"old" spec:"required"`
	New string `yaml:"new"`
}

// rewrite applies the edit to SQL. A text that is not there is an error, because nothing would change.
func (e Edit) rewrite(sql string) (string, error) {
	for _, text := range e.Drop {
		if !strings.Contains(sql, text) {
			return "", notInPipeline(text)
		}
		hasText := func(line string) bool { return strings.Contains(line, text) }
		sql = strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(sql)), hasText), "")
	}
	for _, replacement := range e.Replace {
		if !strings.Contains(sql, replacement.Old) {
			return "", notInPipeline(replacement.Old)
		}
		sql = strings.ReplaceAll(sql, replacement.Old, replacement.New)
	}
	return sql, nil
}

func notInPipeline(text string) error {
	return problem.Input("the entry changes %q, which this lab's %s does not have", text, PipelineFile)
}

// split separates the changes that can be made to a lab's files before it starts, which saves a restart.
func (e Edit) split() (early, rest []runner.Step) {
	count := 0
	for !e.Late && count < len(e.Steps) && e.Steps[count].Change != nil {
		count++
	}
	return e.Steps[:count], e.Steps[count:]
}

// pipelines holds the forms of a recipe's SQL for one lab.
type pipelines struct {
	broken, fixed string
	// quick is broken with the shortened timeouts, which are not part of the fault, so the diff leaves them out.
	quick string
}

// pipelines works out the SQL for a lab whose ${kafka} stands for options.
func (r *Recipe) pipelines(options string) (p pipelines, err error) {
	working, err := sqltext.Expand(r.pipeline, map[string]string{"kafka": strings.TrimSpace(options)})
	if err != nil {
		return p, err
	}
	if working, err = r.Prepare.rewrite(working); err != nil {
		return p, fmt.Errorf("prepare: %w", err)
	}
	if p.broken, err = r.Break.rewrite(working); err != nil {
		return p, fmt.Errorf("break: %w", err)
	}
	if p.fixed, err = r.Fix.rewrite(working); err != nil {
		return p, fmt.Errorf("fix: %w", err)
	}
	p.quick = p.broken
	if r.QuickClient {
		p.quick = strings.ReplaceAll(p.broken, connectorOption, quickClient)
	}
	return p, nil
}
