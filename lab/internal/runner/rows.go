package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/records"
)

// maxSurplusRows is how many more rows than expected end a query.
const maxSurplusRows = 10_000

// rowSet holds a query's result as JSON arrays: each change, or the table that they add up to.
type rowSet struct {
	step *Query
	rows [][]byte
	// expected holds the step's rows in Flink's spelling, once a row has shown the columns' types.
	expected []string
	// err is why a row of the step could not be read.
	err error
}

// apply takes a change, and reports whether there is room for more.
func (s *rowSet) apply(row flink.Row) bool {
	if s.expected == nil && s.err == nil {
		s.expected, s.err = normalizedRows(s.step, row)
	}
	fields := row.Fields
	if s.step.Changelog {
		fields = slices.Concat([]json.RawMessage{[]byte(`"` + row.Kind + `"`)}, fields)
	}
	text := jsonArray(fields)
	if s.step.Changelog || row.Kind == "+I" || row.Kind == "+U" {
		s.rows = append(s.rows, text)
	} else if i := slices.IndexFunc(s.rows, func(kept []byte) bool { return bytes.Equal(kept, text) }); i >= 0 {
		s.rows = slices.Delete(s.rows, i, i+1)
	}
	return len(s.rows) < len(s.step.Rows)+maxSurplusRows
}

// normalizedRows reads the step's rows by the types of a row of its query.
func normalizedRows(step *Query, like flink.Row) ([]string, error) {
	rows := make([]string, len(step.Rows))
	for i, row := range step.Rows {
		var values []json.RawMessage
		err := json.Unmarshal([]byte(row), &values)
		if err == nil && step.Changelog && len(values) > 0 {
			err = like.Normalize(values[1:])
		} else if err == nil {
			err = like.Normalize(values)
		}
		if err != nil {
			return nil, fmt.Errorf("expected row %d: %w", i+1, err)
		}
		rows[i] = string(jsonArray(values))
	}
	return rows, nil
}

func jsonArray(values []json.RawMessage) []byte {
	array := []byte{'['}
	for i, value := range values {
		if i > 0 {
			array = append(array, ',')
		}
		array = append(array, value...)
	}
	return append(array, ']')
}

func (s *rowSet) compare(ctx context.Context) (*records.Comparison, error) {
	if s.err != nil {
		return nil, s.err
	}
	expected := s.expected
	if expected == nil {
		expected = s.step.Rows
	}
	rules := records.Rules{Format: records.JSON, Ordered: s.step.Ordered}
	comparison, err := records.Expect(ctx, records.Inline(expected, records.Layout{}), rules)
	if err != nil {
		return nil, err
	}
	for _, row := range s.rows {
		comparison.Add(records.Record{Value: row, Partition: records.AnyPartition})
	}
	return comparison, nil
}
