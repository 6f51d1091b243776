package flink

import (
	"encoding/json"
	"fmt"
	"time"
)

// Row is one change to a result.
type Row struct {
	// Kind is +I (insert), -U and +U (before and after an update) or -D (delete).
	Kind string
	// Fields hold each value in a normal form: two values of a column are equal if their JSON is.
	Fields []json.RawMessage

	schema *schema
}

// Cells returns the fields as text: a string without its quotes, NULL, or else JSON.
func (r Row) Cells() []string {
	cells := make([]string, len(r.Fields))
	for i, field := range r.Fields {
		cells[i] = string(field)
		if cells[i] == "null" {
			cells[i] = "NULL"
		}
		_ = json.Unmarshal(field, &cells[i]) // unquotes a string, and leaves all else as it is
	}
	return cells
}

// Normalize rewrites values that a user wrote for this row's columns in the normal form of Fields.
// A value that its column's type cannot hold stays as it is, and so equals no field.
func (r Row) Normalize(values []json.RawMessage) error {
	if r.schema == nil {
		return nil
	}
	for i, c := range r.schema.columns[:min(len(values), len(r.schema.columns))] {
		normal := normalizer{zone: r.schema.zone}
		values[i] = normal.value(c.LogicalType, values[i])
		if normal.ambiguity != nil {
			return fmt.Errorf("column %s: %w", c.Name, normal.ambiguity)
		}
	}
	return nil
}

// schema is what it takes to understand the values of a result.
type schema struct {
	columns []column
	// zone is the session's time zone, if a column has instants and the zone is known.
	zone *time.Location
}

func (s *schema) names() []string {
	names := make([]string, len(s.columns))
	for i, c := range s.columns {
		names[i] = c.Name
	}
	return names
}

// row reads the gateway's fields, which are in the given row format.
func (s *schema) row(kind string, fields []json.RawMessage, format string) Row {
	normal := normalizer{zone: s.zone, fromFlink: true}
	for i, c := range s.columns[:min(len(fields), len(s.columns))] {
		if text, ok := unquoted(fields[i]); ok && format == asText {
			fields[i] = fromText(c.LogicalType, text)
		}
		fields[i] = normal.value(c.LogicalType, fields[i])
	}
	return Row{Kind: shortKind(kind), Fields: fields, schema: s}
}

func shortKind(kind string) string {
	switch kind {
	case "UPDATE_BEFORE":
		return "-U"
	case "UPDATE_AFTER":
		return "+U"
	case "DELETE":
		return "-D"
	}
	return "+I"
}
