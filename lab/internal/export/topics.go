package export

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/userfile"
)

// The most that an export takes of one topic.
const (
	maxRecords    = 1000
	maxTopicBytes = 2 << 20
)

var errEnough = errors.New("enough records")

// data is the lab's topics, with steps that fill those that no statement
// writes, and steps that check those that one does.
type data struct {
	topics          []spec.Topic
	inputs, outputs []runner.Step
}

func (e *exporter) topics(ctx context.Context, sinks map[string]bool) (d data, err error) {
	client, err := e.lab.Kafka()
	if err != nil {
		return d, err
	}
	defer client.Close()
	names, err := client.Topics(ctx)
	if err != nil {
		return d, err
	}
	allWhole := true
	for _, name := range names {
		topic, err := e.describe(ctx, client, name)
		if err != nil {
			return d, err
		}
		upsert, isSink := sinks[name]
		file, whole, err := e.saveRecords(ctx, client, name, isSink)
		if err != nil {
			return d, err
		}
		d.topics, allWhole = append(d.topics, topic), allWhole && whole
		source := runner.Data{File: userfile.File{Name: file}, Envelope: true}
		switch {
		case file == "":
		case isSink:
			expect := &runner.Expect{Topic: name, Data: source, Upsert: upsert}
			d.outputs = append(d.outputs, runner.Step{Name: "As in the lab: " + name, Expect: expect})
		default:
			d.inputs = append(d.inputs, runner.Step{Produce: &runner.Produce{Topic: name, Data: source}})
		}
	}
	if !allWhole && len(d.outputs) > 0 {
		d.outputs = nil
		e.leaveOut("The checks of the output, which would need every record.")
	}
	return d, nil
}

func (e *exporter) describe(ctx context.Context, client *kafka.Client, name string) (topic spec.Topic, err error) {
	topic.Name = name
	declared := e.lab.Spec.Kafka.Topics
	if i := slices.IndexFunc(declared, func(t spec.Topic) bool { return t.Name == name }); i >= 0 {
		topic.Config = e.options(declared[i].Config)
	}
	topic.Partitions, err = client.Partitions(ctx, name)
	return topic, err
}

// saveRecords returns the name of the file with a topic's first records, or "" if it has none.
func (e *exporter) saveRecords(
	ctx context.Context, client *kafka.Client, topic string, isSink bool,
) (file string, whole bool, err error) {
	var lines []byte
	count := 0
	reader := client.NewReader(topic, kafka.ReadOptions{Snapshot: true})
	for !whole && err == nil {
		whole, err = reader.Poll(ctx, func(record records.Record) error {
			plain := envelope(record, isSink)
			line := envelope(e.masked(record), isSink)
			if !bytes.Equal(line, plain) {
				e.leaveOut("Secrets in the records of topic %s, which have %s in their place.", topic, sqltext.Masked)
			}
			if count == maxRecords || len(lines)+len(line) > maxTopicBytes {
				return errEnough
			}
			lines, count = append(lines, line...), count+1
			return nil
		})
	}
	if errors.Is(err, errEnough) {
		e.leaveOut("All of topic %s after its first %s.", topic, records.Amount(count))
		err = nil
	}
	if count > 0 {
		file = "records/" + topic + ".jsonl"
		e.files[file] = lines
	}
	return file, whole, err
}

func (e *exporter) masked(record records.Record) records.Record {
	mask := func(data []byte) []byte {
		if len(data) == 0 {
			return data
		}
		return []byte(e.hider.Secrets.MaskData(string(data)))
	}
	record.Key, record.Value = mask(record.Key), mask(record.Value)
	for i, header := range record.Headers {
		// With its name in front, a header called password is recognised as a secret.
		prefix := header.Name + "="
		value, named := bytes.CutPrefix(mask(append([]byte(prefix), header.Value...)), []byte(prefix))
		if named && header.Value != nil {
			record.Headers[i].Value = value
		}
	}
	return record
}

// envelope writes a record as a line. Of a job's output it keeps only the key
// and the value, since a replay writes at other times and offsets.
func envelope(record records.Record, isOutput bool) []byte {
	if isOutput {
		return records.AppendKeyAndValue(nil, &record)
	}
	return records.Layout{Envelope: true}.AppendLine(nil, &record)
}
