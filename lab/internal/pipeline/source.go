package pipeline

import (
	"slices"
	"strings"

	"flinklab/lab/internal/flink"
)

// partition identifies a Kafka partition. Its topic is written as in metrics, with _ for each dot.
// That is safe, because Kafka does not allow two topics whose names differ only in that.
type partition struct {
	topic string
	index int
}

func metricName(topic string) string { return strings.ReplaceAll(topic, ".", "_") }

// source is a vertex with no input.
type source struct {
	vertex string
	// label starts a sentence about the source.
	label string
	// table is empty unless one of lab's SQL sessions planned the job.
	table   flink.Table
	bounded bool
	// readers holds the latest metrics of each subtask that has a Kafka consumer, by number.
	readers map[int]*reader
	// partitions holds what has been found out about each partition in this attempt.
	partitions map[partition]*partitionState
	// emitted says that some attempt has passed a record on.
	emitted bool
}

func newSource(vertex flink.Vertex) *source {
	s := &source{vertex: vertex.ID, label: "A source", partitions: map[partition]*partitionState{}}
	if len(vertex.Operators) > 0 {
		first := vertex.Operators[0]
		s.table = first.Table
		s.bounded = first.Table.Bounded() || first.Kind() == "Values"
		if name := first.TableName(); name != "" {
			s.label = "The table " + name
		}
	}
	return s
}

func (s *source) forgetPartitions() { clear(s.partitions) }

func (s *source) isKafka() bool { return s.table.IsKafka() || len(s.readers) > 0 }

// readsFromStart reports whether a table starts at the earliest offset.
func readsFromStart(table flink.Table) bool {
	return table["connector"] == "upsert-kafka" || strings.EqualFold(table["scan.startup.mode"], "earliest-offset")
}

// startsAtEarliest reports whether a job is known to miss no record, however late it connects.
func startsAtEarliest(plan *flink.Plan) bool {
	return plan.SQL && !slices.ContainsFunc(plan.Operators(), func(o *flink.Operator) bool {
		return o.Reads() && (len(o.Table) == 0 || (o.Table.IsKafka() && !readsFromStart(o.Table)))
	})
}

// readerOf returns the subtask that reads a partition, and the next offset that it is known to need.
func (s *source) readerOf(p partition) (r *reader, next int64) {
	for _, candidate := range s.readers {
		// An earlier attempt may have left the partition's metric with another subtask.
		offset, assigned := candidate.offsets[p]
		if assigned && (r == nil || offset+1 > next) {
			r, next = candidate, max(offset+1, 0)
		}
	}
	return r, next
}

func (s *source) hasPartitions() bool {
	for _, r := range s.readers {
		if len(r.offsets) > 0 {
			return true
		}
	}
	return false
}

// topics returns the lab's topics that the source reads.
// someMissing says that it also reads a topic that the lab does not have.
func (s *source) topics(existing []string) (topics []string, someMissing bool) {
	topics, _ = s.table.Topics(existing)
	byMetricName := map[string]string{}
	for _, topic := range existing {
		byMetricName[metricName(topic)] = topic
	}
	for _, r := range s.readers {
		for p := range r.offsets {
			if topic, found := byMetricName[p.topic]; !found {
				someMissing = true
			} else if !slices.Contains(topics, topic) {
				topics = append(topics, topic)
			}
		}
	}
	slices.Sort(topics)
	return topics, someMissing
}
