package pipeline

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"flinklab/lab/internal/flink"
)

// collectMetric counts the rows that have reached a query's sink.
var collectMetric = regexp.MustCompile(`^0\.Sink__Collect_table_sink\.numRecordsIn$|anonymous_collect.*\.numRecordsIn$`)

// awaitRows waits until a query's client has every change that its job has emitted.
func (w *waiter) awaitRows(ctx context.Context, job *Job, refresh bool) error {
	sinkIndex := slices.IndexFunc(job.Plan.Vertices, func(vertex flink.Vertex) bool {
		return slices.ContainsFunc(vertex.Operators, flink.Operator.Collects)
	})
	if job.endless() {
		return nil
	}
	if refresh {
		if err := w.refreshMetrics(ctx); err != nil {
			return err
		}
	}
	var metrics map[string]float64
	if sinkIndex >= 0 {
		var err error
		sink := job.Plan.Vertices[sinkIndex]
		metrics, err = w.Cluster.Metrics().OfVertex(ctx, job.ID, sink.ID, collectMetric.MatchString)
		if err != nil {
			return err
		}
	}
	if len(metrics) != 1 || job.progress.doubt != "" {
		w.outcome.Doubt("Flink does not say how many rows the query has given")
		return nil
	}
	emitted := int(slices.Collect(maps.Values(metrics))[0])
	return w.until(ctx, func(context.Context) error {
		if received := job.Rows(); received < emitted {
			return fmt.Errorf("%d of the query's %d rows have arrived", received, emitted)
		}
		return nil
	})
}
