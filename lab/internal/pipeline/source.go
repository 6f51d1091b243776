package pipeline

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"flinklab/lab/internal/flink"
)

// partition names one. Its topic is spelt as in metrics, with _ for each dot. Kafka allows no
// two topics that differ only in that.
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
	// table is empty unless a session of lab's planned the job.
	table   flink.Table
	bounded bool
	// readers holds the latest metrics of each subtask that has a Kafka consumer, by number.
	readers map[int]*reader
	// known holds what has been found out about each partition in this attempt.
	known map[partition]*knowledge
	// emitted says that some attempt has passed a record on.
	emitted bool
}

// reader is the metrics of one subtask of a Kafka source.
type reader struct {
	// offsets holds the last record that was read of each partition, or a negative number for none.
	offsets map[partition]int64
	// read counts the records that the source has taken from its consumer, and emitted the rows made of them.
	read, emitted int64
	// fetches and fetched count the consumer's requests and records. They are -1 if it reports no metrics.
	fetches, fetched int64
	// legacy is true for FlinkKafkaConsumer, which does not count what it reads.
	legacy bool
	// aligned says that watermark alignment may pause the reader.
	aligned bool
}

func newSource(vertex flink.Vertex) *source {
	s := &source{vertex: vertex.ID, label: "A source", known: map[partition]*knowledge{}}
	if len(vertex.Operators) > 0 {
		first := vertex.Operators[0]
		s.table, s.bounded = first.Table, first.Table.Bounded() || first.Kind() == "Values"
		if name := first.TableName(); name != "" {
			s.label = "The table " + name
		}
	}
	return s
}

func (s *source) restart() { clear(s.known) }

func (s *source) isKafka() bool { return s.table.IsKafka() || len(s.readers) > 0 }

// readsFromStart reports whether a table starts at the earliest offset.
func readsFromStart(table flink.Table) bool {
	return table["connector"] == "upsert-kafka" || strings.EqualFold(table["scan.startup.mode"], "earliest-offset")
}

// startsAtEarliest reports whether a job is known to miss no record, however late it connects.
func startsAtEarliest(plan *flink.Plan) bool {
	return plan.SQL && !slices.ContainsFunc(plan.Operators(), func(o *flink.Operator) bool {
		return o.Reads() && (len(o.Table) == 0 || o.Table.IsKafka() && !readsFromStart(o.Table))
	})
}

// readerOf returns the subtask that reads a partition, and the next offset that it is known to need.
func (s *source) readerOf(p partition) (r *reader, next int64) {
	for _, candidate := range s.readers {
		// An earlier attempt may have left the partition's metric with another subtask.
		if offset, assigned := candidate.offsets[p]; assigned && (r == nil || offset+1 > next) {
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

// topics returns the lab's topics that the source reads. Foreign says that it also reads one that the lab lacks.
func (s *source) topics(existing []string) (topics []string, foreign bool) {
	topics, _ = s.table.Topics(existing)
	byMetricName := map[string]string{}
	for _, topic := range existing {
		byMetricName[metricName(topic)] = topic
	}
	for _, r := range s.readers {
		for p := range r.offsets {
			if topic, found := byMetricName[p.topic]; !found {
				foreign = true
			} else if !slices.Contains(topics, topic) {
				topics = append(topics, topic)
			}
		}
	}
	slices.Sort(topics)
	return topics, foreign
}

// sourceMetric matches SUBTASK.OPERATOR.NAME for the names that parseReaders uses.
var sourceMetric = regexp.MustCompile(`^(\d+)\.([^.]+)\.(numRecordsIn|numRecordsOut|watermarkAlignmentDrift|` +
	`KafkaSourceReader\.commitsSucceeded|(?:KafkaSourceReader\.)?KafkaConsumer\.(fetch-total|records-consumed-total)|` +
	`(KafkaSourceReader|KafkaConsumer)\.topic\.([^.]+)\.partition\.(\d+)\.currentOffsets?)$`)

func (w *waiter) readSources(ctx context.Context, job *Job) error {
	for _, s := range job.sources {
		metrics, err := w.Cluster.Metrics().OfVertex(ctx, job.ID, s.vertex, sourceMetric.MatchString)
		if err != nil {
			return err
		}
		s.readers = parseReaders(metrics)
		for _, r := range s.readers {
			s.emitted = s.emitted || r.emitted > 0
		}
	}
	return nil
}

// parseReaders sorts a vertex's metrics by subtask. It leaves out the operators that are chained to the source.
func parseReaders(metrics map[string]float64) map[int]*reader {
	isSource := map[string]bool{}
	for name := range metrics {
		if m := sourceMetric.FindStringSubmatch(name); m != nil && strings.HasPrefix(m[3], "Kafka") {
			isSource[m[2]] = true
		}
	}
	readers := map[int]*reader{}
	for name, value := range metrics {
		m := sourceMetric.FindStringSubmatch(name)
		if m == nil || !isSource[m[2]] {
			continue
		}
		subtask, _ := strconv.Atoi(m[1])
		if readers[subtask] == nil {
			readers[subtask] = &reader{offsets: map[partition]int64{}, fetches: -1, fetched: -1}
		}
		readers[subtask].set(m[3:], int64(value))
	}
	for _, r := range readers {
		if r.read == 0 && !r.legacy {
			// The jobmanager keeps an earlier attempt's offsets until this one reports its own.
			for p := range r.offsets {
				r.offsets[p] = -1
			}
		}
	}
	return readers
}

// set takes one metric. Its parts are the groups of sourceMetric, from NAME on.
func (r *reader) set(parts []string, value int64) {
	switch name, consumerMetric, connector, topic := parts[0], parts[1], parts[2], parts[3]; {
	case topic != "":
		index, _ := strconv.Atoi(parts[4])
		r.offsets[partition{topic, index}], r.legacy = value, connector == "KafkaConsumer"
	case consumerMetric == "fetch-total":
		r.fetches = value
	case consumerMetric == "records-consumed-total":
		r.fetched = value
	case name == "numRecordsIn":
		r.read = value
	case name == "numRecordsOut":
		r.emitted = value
	case name == "watermarkAlignmentDrift":
		r.aligned = true
	}
}
