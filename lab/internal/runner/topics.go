package runner

import (
	"context"
	"maps"
	"slices"

	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/pipeline"
	"flinklab/lab/internal/records"
)

// topicReads remembers how far the expect steps have read each topic.
type topicReads struct {
	kafka  *kafkaConnection
	jobs   *jobSet
	faults *faults
	waits  *waiter
	step   *currentStep
	// last holds the feed of the last expect step on each topic.
	last map[string]*topic
}

// allowMore takes a topic out of the final check, until another expect step reads it.
func (s *topicReads) allowMore(name string) {
	if t := s.last[name]; t != nil {
		t.closed = false
	}
}

// open reads on from where the last expect stopped. An upsert topic is read from its start, to get its final state.
func (s *topicReads) open(ctx context.Context, step *Expect) (*topic, error) {
	client, err := s.kafka.connect()
	if err != nil {
		return nil, err
	}
	expected, err := step.Source()
	if err != nil {
		return nil, err
	}
	options := kafka.ReadOptions{Uncommitted: step.Uncommitted}
	t := &topic{
		reads: s, name: step.Topic, reader: client.NewReader(step.Topic, options),
		goal: pipeline.Goal{Topics: []string{step.Topic}, Within: step.Within, Settle: step.Settle},
	}
	if earlier := s.last[step.Topic]; earlier != nil && !step.Upsert {
		t.reader = earlier.reader.Fork(options)
	}
	t.comparison, err = records.Expect(ctx, expected, step.Rules())
	return t, err
}

// expectNothingMore waits for the pipeline, and checks each topic that an expect has accounted for once more.
func (s *topicReads) expectNothingMore(ctx context.Context) error {
	goal := pipeline.Goal{Within: s.waits.longestWithin, Settle: DefaultSettle}
	for _, name := range slices.Sorted(maps.Keys(s.last)) {
		if s.last[name].closed {
			goal.Topics = append(goal.Topics, name)
		}
	}
	outcome, err := s.waits.rest(ctx, goal)
	s.step.noteOutcome(pipeline.Outcome{Notes: outcome.Notes}, 0, err)
	if err != nil {
		return err
	}
	for _, name := range goal.Topics {
		if !s.faults.anyBrokerInReach() {
			s.step.note("Kafka is left broken, so topic %s is not checked once more.", name)
			continue
		}
		what := "topic " + name + " got more after its last expect"
		if _, err := compare(ctx, what, rested{s.last[name]}, timeouts{within: commitLimit}); err != nil {
			return err
		}
	}
	return nil
}

// rested is a topic whose pipeline is at rest already.
type rested struct{ *topic }

func (rested) rest(context.Context) (pipeline.Outcome, error) { return pipeline.Outcome{}, nil }
