package runner

import (
	"context"
	"errors"
	"fmt"
	"time"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/wait"
)

// Search looks for certain records in a topic. Unlike an expect step it allows any others,
// so that a learner may experiment and try twice.
type Search struct {
	// Count is how many records have been read, and Last is the value of the last one.
	Count int
	Last  string

	topic            string
	reader           *kafka.Reader
	wanted, unwanted []searchedRecord
}

// searchedRecord has a comparison of its own, which tells whether it has arrived, whatever else has.
type searchedRecord struct {
	text       string
	comparison *records.Comparison
}

func (r searchedRecord) arrived() bool { return r.comparison.Counts().Missing == 0 }

// SearchOptions say what a Search looks for.
type SearchOptions struct {
	Topic            string
	Wanted, Unwanted []string
	Rules            records.Rules
}

// NewSearch returns a search that starts at the beginning of the topic.
func NewSearch(ctx context.Context, client *kafka.Client, options SearchOptions) (*Search, error) {
	wanted, err := searchedRecords(ctx, options.Wanted, options.Rules)
	if err != nil {
		return nil, err
	}
	unwanted, err := searchedRecords(ctx, options.Unwanted, options.Rules)
	if err != nil {
		return nil, err
	}
	reader := client.NewReader(options.Topic, kafka.ReadOptions{})
	return &Search{topic: options.Topic, reader: reader, wanted: wanted, unwanted: unwanted}, nil
}

func searchedRecords(ctx context.Context, texts []string, rules records.Rules) ([]searchedRecord, error) {
	var all []searchedRecord
	for _, text := range texts {
		comparison, err := records.Expect(ctx, records.Inline([]string{text}, records.Layout{}), rules)
		if err != nil {
			return nil, err
		}
		all = append(all, searchedRecord{text, comparison})
	}
	return all, nil
}

// Skip moves to the end of the topic, so that only later records count.
func (s *Search) Skip(ctx context.Context) error {
	return s.readToEnd(ctx, func(records.Record) error { return nil })
}

// Read takes in the records that have been committed since the last call.
func (s *Search) Read(ctx context.Context) error {
	return s.readToEnd(ctx, func(record records.Record) error {
		s.add(record)
		return nil
	})
}

func (s *Search) readToEnd(ctx context.Context, visit func(records.Record) error) error {
	for {
		caughtUp, err := s.reader.Poll(ctx, visit)
		if caughtUp || err != nil {
			return err
		}
	}
}

func (s *Search) add(record records.Record) {
	for _, wanted := range s.wanted {
		wanted.comparison.Add(record)
	}
	for _, unwanted := range s.unwanted {
		unwanted.comparison.Add(record)
	}
	s.Count++
	s.Last = string(record.Value)
}

// Missing returns the wanted records that have not been read.
func (s *Search) Missing() (texts []string) {
	for _, record := range s.wanted {
		if !record.arrived() {
			texts = append(texts, record.text)
		}
	}
	return texts
}

// Unwanted returns the unwanted records that have been read.
func (s *Search) Unwanted() (texts []string) {
	for _, record := range s.unwanted {
		if record.arrived() {
			texts = append(texts, record.text)
		}
	}
	return texts
}

func (s *Search) awaitWanted(ctx context.Context, within time.Duration) error {
	return wait.For(ctx, "records on "+s.topic, within, func(ctx context.Context) error {
		if err := s.Read(ctx); err != nil {
			return err
		}
		if missing := s.Missing(); len(missing) > 0 {
			return fmt.Errorf("%d of %d are missing, such as %s", len(missing), len(s.wanted), missing[0])
		}
		return nil
	})
}

// Await waits for a search's wanted records, and then for the jobs to finish with their input. Only after
// that can Unwanted be trusted. Each wait may take within. A job that fails or a service that dies ends it.
func (r *Attached) Await(ctx context.Context, search *Search, within time.Duration) error {
	err := r.watcher.during(ctx, func(ctx context.Context) error {
		if err := search.awaitWanted(ctx, within); err != nil {
			return err
		}
		return r.Rest(ctx, search.topic, within)
	})
	// A job may have failed since it was last watched. That explains more than a failed wait does.
	last := r.jobs.check(ctx, r.jobs.list)
	if err == nil || errors.As(last, new(*flink.Failure)) {
		err = last
	}
	if err != nil {
		return r.lab.MaskError(err)
	}
	return search.Read(ctx)
}
