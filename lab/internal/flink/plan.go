package flink

import (
	"context"
	"errors"
	"html"
	"regexp"
	"slices"
	"strings"

	"flinklab/lab/internal/wait"
)

// Plan is a job's graph.
type Plan struct {
	Batch    bool
	Vertices []Vertex
	// SQL is true if one of lab's SQL sessions planned the job. Only then are the options of its tables known.
	SQL bool
	// Settings holds the session's options. They are read only for a job with watermarks, unless the caller adds them.
	Settings map[string]string
}

// Vertex is a chain of operators that run in one thread.
type Vertex struct {
	ID string
	// Inputs holds the ids of the vertices before this one. A source has none.
	Inputs    []string
	Operators []Operator
}

// Operator is one step of a job.
type Operator struct {
	// Description is what the web UI shows, such as "Calc(select=[id])".
	Description string
	// Table holds the options of the table that the operator reads or writes, if they are known.
	Table Table
}

// treeMarks is what the web UI puts before an operator: the lines of a tree, and a number.
var treeMarks = regexp.MustCompile(`^[ :+-]*(\[\d+\]:)?`)

var errNoPlan = errors.New("the jobmanager does not show it")

// Plan returns a job's graph, without the options of its tables.
func (c *Cluster) Plan(ctx context.Context, id string) (plan *Plan, err error) {
	// The jobmanager may have cached the job before it had a plan.
	err = wait.For(ctx, "the job's plan", requestLimit, func(ctx context.Context) error {
		plan, err = c.readPlan(ctx, id)
		return err
	})
	return plan, err
}

func (c *Cluster) readPlan(ctx context.Context, id string) (*Plan, error) {
	var page struct {
		Plan struct {
			Type  string
			Nodes []struct {
				ID, Description string
				Inputs          []struct{ ID string }
			}
		}
	}
	if err := c.jobPage(ctx, id+"/plan", &page); err != nil {
		return nil, err
	}
	if len(page.Plan.Nodes) == 0 {
		return nil, errNoPlan
	}
	plan := &Plan{Batch: page.Plan.Type == "BATCH"}
	for _, node := range page.Plan.Nodes {
		vertex := Vertex{ID: node.ID}
		for _, input := range node.Inputs {
			vertex.Inputs = append(vertex.Inputs, input.ID)
		}
		for line := range strings.SplitSeq(node.Description, "<br/>") {
			line = treeMarks.ReplaceAllString(html.UnescapeString(line), "")
			if line != "" {
				vertex.Operators = append(vertex.Operators, Operator{Description: line})
			}
		}
		plan.Vertices = append(plan.Vertices, vertex)
	}
	return plan, nil
}

// Operators returns the operators of all vertices.
func (p *Plan) Operators() (all []*Operator) {
	for _, vertex := range p.Vertices {
		for i := range vertex.Operators {
			all = append(all, &vertex.Operators[i])
		}
	}
	return all
}

// Bounded reports whether a job of SQL will finish by itself. Flink does not tell,
// so this looks at the options of each table that the job reads.
func (p *Plan) Bounded() bool {
	for _, operator := range p.Operators() {
		if !p.Batch && operator.Reads() && !operator.Table.Bounded() {
			return false
		}
	}
	return true
}

// HasWatermarks reports whether a job of SQL reads a table with a watermark.
func (p *Plan) HasWatermarks() bool {
	return slices.ContainsFunc(p.Operators(), (*Operator).MakesWatermarks)
}

// MakesWatermarks reports whether an operator of SQL gives a table its watermark.
func (o Operator) MakesWatermarks() bool {
	return o.Kind() == "WatermarkAssigner" || (o.Reads() && strings.Contains(o.Description, "watermark=["))
}

// Kind returns the word that starts the description, such as "Calc".
func (o Operator) Kind() string {
	if end := strings.IndexAny(o.Description, "(["); end > 0 {
		return o.Description[:end]
	}
	return o.Description
}

// Reads reports whether the operator is the scan of a table.
func (o Operator) Reads() bool { return tableScan.MatchString(o.Description) }

// TableName returns the name of the table that the operator scans, or "".
func (o Operator) TableName() string {
	if scan := tableScan.FindStringSubmatch(o.Description); scan != nil {
		return scan[3]
	}
	return ""
}

// Commits reports whether the operator is the part of a sink that commits what its writer wrote.
func (o Operator) Commits() bool { return strings.HasSuffix(o.Description, ": Committer") }

// Writes reports whether the operator is a sink.
func (o Operator) Writes() bool {
	isOlderSink := strings.HasPrefix(o.Description, "Sink(") || strings.HasPrefix(o.Description, "Sink: ")
	return isOlderSink || strings.HasSuffix(o.Description, ": Writer")
}

// ForgetSinks drops the options of the tables that the job writes to.
func (p *Plan) ForgetSinks() {
	for _, operator := range p.Operators() {
		if operator.Writes() {
			operator.Table = nil
		}
	}
}

// Collects reports whether the operator is the sink that hands a query's rows to its client.
func (o Operator) Collects() bool {
	return strings.Contains(o.Description, "anonymous_collect") || strings.Contains(o.Description, "Collect table sink")
}
