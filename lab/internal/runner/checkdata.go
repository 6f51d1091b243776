package runner

import (
	"io"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/spec"
)

// checkedAhead is how many of a step's records loading reads. The rest of a large file waits for the step.
const checkedAhead = 10_000

// Source returns the step's records. It can be ranged over more than once.
func (d Data) Source() (records.Source, error) {
	layout := records.Layout{Envelope: d.Envelope, SkipHeader: d.SkipHeader}
	switch {
	case d.Generate != nil:
		return records.Generate(records.Template(*d.Generate))
	case d.File.Found():
		return records.File(d.File.String(), func() (io.ReadCloser, error) { return d.File.Open() }, layout), nil
	default:
		return records.Inline(d.Records, layout), nil
	}
}

// Source returns the records to write. A file yields none until all of it has been checked.
func (p Produce) Source() (records.Source, error) {
	source, err := p.Data.Source()
	if err == nil && p.File.Found() {
		source = records.Checked(source)
	}
	return source, err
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

func (c *stepChecker) produce(produce *Produce) {
	c.Report(&produce.Topic, spec.CheckTopic(produce.Topic))
	c.OneOf(produce, "produce", "file", "records", "generate")
	c.data(&produce.Data)
	if produce.Partitions != 0 || c.Given(&produce.Partitions) {
		c.Count(&produce.Partitions, "partitions", 1, spec.MaxPartitions)
	}
}

func (c *stepChecker) expect(expect *Expect) {
	c.Report(&expect.Topic, spec.CheckTopic(expect.Topic))
	c.OneOf(expect, "expect", "file", "records", "generate")
	c.data(&expect.Data)
	c.Report(expect, expect.Rules().Check())
	c.within(&expect.Within)
	c.settle(&expect.Settle)
}

func (c *stepChecker) data(data *Data) {
	if data.SkipHeader && data.File.Name == "" {
		c.Report(&data.SkipHeader, problem.Input("skipHeader needs a file").Try("Leave the header out of the records."))
	}
	source, err := data.Source()
	if err == nil && data.Generate == nil {
		err = firstError(source)
	}
	c.Report(c.FirstGiven(&data.Generate, &data.File, &data.Records), err)
}

func firstError(source records.Source) error {
	read := 0
	for _, err := range source {
		if read++; err != nil || read == checkedAhead {
			return err
		}
	}
	return nil
}
