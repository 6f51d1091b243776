package flink

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"strings"
	"time"

	"flinklab/lab/internal/wait"
)

// longestQuery keeps a request well under the 4096 bytes that Flink allows its first line.
const longestQuery = 3000

// Metrics reads the numbers that taskmanagers report. The jobmanager answers from a
// cache, which a request refreshes in the background, so they lag behind.
type Metrics struct{ cluster *Cluster }

// Metrics returns a reader of the cluster's metrics.
func (c *Cluster) Metrics() Metrics { return Metrics{c} }

// OfVertex returns the wanted metrics of a vertex, by name. A name starts with its subtask's number.
func (m Metrics) OfVertex(
	ctx context.Context, jobID, vertexID string, wanted func(name string) bool,
) (map[string]float64, error) {
	path := "/jobs/" + jobID + "/vertices/" + vertexID + "/metrics"
	var listed []struct{ ID string }
	if err := m.cluster.api.get(ctx, path, &listed); err != nil {
		return nil, err
	}
	var queries []string
	for _, metric := range listed {
		if !wanted(metric.ID) {
			continue
		}
		name := url.QueryEscape(metric.ID)
		if last := len(queries) - 1; last >= 0 && len(queries[last])+len(name) < longestQuery {
			queries[last] += "," + name
		} else {
			queries = append(queries, name)
		}
	}
	values := map[string]float64{}
	for _, query := range queries {
		some, err := m.get(ctx, path, query)
		if err != nil {
			return nil, err
		}
		maps.Copy(values, some)
	}
	return values, nil
}

func (m Metrics) get(ctx context.Context, path, names string) (map[string]float64, error) {
	var page []struct{ ID, Value string }
	err := m.cluster.api.get(ctx, path+"?get="+names, &page)
	values := map[string]float64{}
	for _, metric := range page {
		if value, err := strconv.ParseFloat(metric.Value, 64); err == nil {
			values[metric.ID] = value
		}
	}
	return values, err
}

// Refresh returns once the cache holds what the taskmanagers reported after the call, apart from those
// on the skipped hosts. A report has no timestamp, so this watches numbers that change with each one.
func (m Metrics) Refresh(ctx context.Context, limit time.Duration, skip func(host string) bool) error {
	// The first change may come from a report that was already on its way.
	const enough = 2
	const alwaysChanging = "Status.JVM.CPU.Time,Status.JVM.Memory.Heap.Used"
	last, changes := map[string]map[string]float64{}, map[string]int{}
	return wait.For(ctx, "fresh metrics", limit, func(ctx context.Context) (stale error) {
		ids, err := m.cluster.TaskmanagerIDs(ctx)
		if err != nil {
			return err
		}
		for _, id := range ids {
			if changes[id] >= enough || skip(HostOf(id)) {
				continue
			}
			now, err := m.get(ctx, "/taskmanagers/"+url.PathEscape(id)+"/metrics", alwaysChanging)
			if err != nil {
				return err
			}
			if before, seen := last[id]; seen && !maps.Equal(before, now) {
				changes[id]++
			}
			last[id] = now
			if changes[id] < enough {
				stale = fmt.Errorf("%s reports none; see metrics.fetcher.update-interval", HostOf(id))
			}
		}
		return stale
	})
}

// HostOf returns the host in a taskmanager's id.
func HostOf(taskmanagerID string) string {
	host, _, _ := strings.Cut(taskmanagerID, ":")
	return host
}
