// Package report writes the results of scenarios as JSON, JUnit XML and HTML, and draws a lab.
package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"

	"flinklab/lab/internal/runner"
)

// JSON writes the results as an array.
func JSON(w io.Writer, results []runner.Result) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(append([]runner.Result{}, results...))
}

// variant tells apart the runs of one scenario.
func variant(lab runner.Lab) string {
	return fmt.Sprintf("%s, Flink %s, Kafka %s", cmp.Or(lab.Preset, lab.Protocol), lab.Flink, lab.Kafka)
}
