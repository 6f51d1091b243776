package runner

import (
	"bytes"
	"context"
	"slices"

	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/spec"
)

// maxSurplusRows is how many more rows than expected end a query.
const maxSurplusRows = 10_000

// rowSet holds a query's result as JSON arrays: each change, or the table that they add up to.
type rowSet struct {
	step *spec.Query
	rows [][]byte
}

// apply takes a change, and reports whether there is room for more.
func (s *rowSet) apply(row flink.Row) bool {
	var fields [][]byte
	if s.step.Changelog {
		fields = append(fields, []byte(`"`+row.Kind+`"`))
	}
	for _, field := range row.Fields {
		fields = append(fields, field)
	}
	text := slices.Concat([]byte("["), bytes.Join(fields, []byte(",")), []byte("]"))
	if s.step.Changelog || row.Kind == "+I" || row.Kind == "+U" {
		s.rows = append(s.rows, text)
	} else if i := slices.IndexFunc(s.rows, func(kept []byte) bool { return bytes.Equal(kept, text) }); i >= 0 {
		s.rows = slices.Delete(s.rows, i, i+1)
	}
	return len(s.rows) < len(s.step.Rows)+maxSurplusRows
}

func (s *rowSet) compare(ctx context.Context) (*records.Comparison, error) {
	expected := records.Inline(s.step.Rows, records.Layout{})
	comparison, err := records.Expect(ctx, expected, records.Rules{Format: records.JSON, Ordered: s.step.Ordered})
	if err != nil {
		return nil, err
	}
	for _, row := range s.rows {
		comparison.Add(records.Record{Value: row, Partition: records.AnyPartition})
	}
	return comparison, nil
}
