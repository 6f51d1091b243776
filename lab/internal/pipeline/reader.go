package pipeline

import (
	"context"
	"regexp"
	"strconv"
	"strings"
)

// reader is the metrics of one subtask of a Kafka source.
type reader struct {
	// offsets holds the offset of the last record read from each partition, or a negative number for none.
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

// parseReaders groups a vertex's metrics by subtask. It leaves out the operators that are chained to the source.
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

// set stores one metric. Its parts are the groups of sourceMetric, from NAME on.
func (r *reader) set(parts []string, value int64) {
	name, consumerMetric, connector, topic := parts[0], parts[1], parts[2], parts[3]
	switch {
	case topic != "":
		index, _ := strconv.Atoi(parts[4])
		r.offsets[partition{topic, index}] = value
		r.legacy = connector == "KafkaConsumer"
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
