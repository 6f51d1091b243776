package runner

import (
	"context"
	"errors"
	"time"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/spec"
)

// Expect compares the next records of a topic.
type Expect struct {
	Topic       string `yaml:"topic" spec:"required"`
	Data        `yaml:",inline"`
	Format      string        `yaml:"format,omitempty" enum:"text,json,csv"`
	Delimiter   string        `yaml:"delimiter,omitempty"`
	Ordered     bool          `yaml:"ordered,omitempty"`
	Ignore      []string      `yaml:"ignore,omitempty"`
	Upsert      bool          `yaml:"upsert,omitempty"`
	Uncommitted bool          `yaml:"uncommitted,omitempty"`
	Within      time.Duration `yaml:"within,omitempty"`
	Settle      time.Duration `yaml:"settle,omitempty"`
}

// Help describes each key.
func (Expect) Help() map[string]string {
	return map[string]string{
		"topic":       "The topic to read.",
		"format":      "How values are compared. By default, by the file's name or the records' look.",
		"delimiter":   "The character between CSV columns. Default: a comma.",
		"ordered":     "The order of the records matters.",
		"ignore":      "JSON fields or CSV column numbers to leave out of the comparison.",
		"upsert":      "Compare the last value of each key. Keys are told apart by their bytes.",
		"uncommitted": "Wait for records whose transaction may still be open. A later expect sees them again.",
		"within":      "How long to wait for the records. Default 60s.",
		"settle":      "How long to watch for further records. Default 500ms.",
	}
}

// Rules returns how the step compares records.
func (e Expect) Rules() records.Rules {
	rules := records.Rules{
		Format: e.Format, Ordered: e.Ordered, Upsert: e.Upsert, Ignore: e.Ignore, Delimiter: e.Delimiter,
	}
	// A file of envelopes is JSON whatever its values are.
	if rules.Format == "" && e.Delimiter != "" {
		rules.Format = records.CSV
	} else if rules.Format == "" && !e.Envelope {
		rules.Format = records.FormatOf(e.File.Name)
	}
	return rules
}

func (e *Expect) check(c *stepChecker) {
	c.Report(&e.Topic, spec.CheckTopic(e.Topic))
	c.OneOf(e, "expect", "file", "records", "generate")
	c.data(&e.Data)
	c.Report(e, e.Rules().Check())
	c.within(&e.Within)
	c.settle(&e.Settle)
}

func (e *Expect) subject() string {
	if e.Uncommitted {
		return e.Topic + ", uncommitted"
	}
	return e.Topic
}

func (e *Expect) traits() traits {
	return traits{watched: true, checksOutput: true, within: e.Within}
}

func (e *Expect) inputs() inputs { return inputs{topics: []string{e.Topic}} }

func (e *Expect) run(ctx context.Context, r *Attached) error {
	t, err := r.topics.open(ctx, e)
	if err != nil {
		return err
	}
	r.topics.allowMore(e.Topic)
	if e.Uncommitted {
		t.goal.NoCheckpoint = "a checkpoint would commit the records that the step looks for"
	} else {
		r.topics.last[e.Topic], t.closed = t, true
	}
	outcome, err := compare(ctx, "topic "+e.Topic, t, timeouts{e.Within, e.Settle})
	r.step.noteOutcome(outcome, e.Settle, err)
	if err == nil && t.absent != nil {
		// Otherwise a misspelt topic would pass every check for no records.
		return problem.Failure("%w", t.absent).Try("List it under lab.kafka.topics, or check its spelling.")
	}
	if _, differs := errors.AsType[*mismatch](err); differs && problem.Of(err).Next == "" {
		return t.withHint(ctx, err)
	}
	return err
}
