package runner

import (
	"context"

	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/spec"
)

// Produce writes records to a topic, and creates it if it is missing.
type Produce struct {
	Topic      string `yaml:"topic" spec:"required"`
	Data       `yaml:",inline"`
	Partitions int `yaml:"partitions,omitempty"`
}

// Help describes each key.
func (Produce) Help() map[string]string {
	return map[string]string{
		"topic":      "The topic, which is created if it is missing.",
		"partitions": "How many partitions the topic gets if it is created. Default 1.",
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

func (p *Produce) check(c *stepChecker) {
	c.Report(&p.Topic, spec.CheckTopic(p.Topic))
	c.OneOf(p, "produce", "file", "records", "generate")
	c.data(&p.Data)
	if p.Partitions != 0 || c.Given(&p.Partitions) {
		c.Count(&p.Partitions, "partitions", 1, spec.MaxPartitions)
	}
}

func (p *Produce) subject() string { return p.Topic }

func (*Produce) traits() traits {
	return traits{needsStartedJobs: true, givesInput: true, watched: true}
}

func (p *Produce) inputs() inputs { return inputs{topics: []string{p.Topic}} }

func (p *Produce) run(ctx context.Context, r *Attached) error {
	client, err := r.kafka.connect()
	if err != nil {
		return err
	}
	source, err := p.Source()
	if err != nil {
		return err
	}
	if p.Partitions > 0 {
		if err := client.EnsureTopics(ctx, kafka.Topic{Name: p.Topic, Partitions: p.Partitions}); err != nil {
			return err
		}
	}
	r.jobs.produced[p.Topic] = true
	r.topics.allowMore(p.Topic)
	_, err = client.Produce(ctx, p.Topic, source)
	return err
}
