package flink

import (
	"encoding/json"
	"math/big"
)

// Row is one change to a result.
type Row struct {
	// Kind is +I (insert), -U and +U (before and after an update) or -D (delete).
	Kind   string
	Fields []json.RawMessage
}

// Cells returns the fields as text: a string without its quotes, NULL, or else JSON.
func (r Row) Cells() []string {
	cells := make([]string, len(r.Fields))
	for i, field := range r.Fields {
		if cells[i] = string(field); cells[i] == "null" {
			cells[i] = "NULL"
		}
		_ = json.Unmarshal(field, &cells[i]) // unquotes a string, and leaves all else as it is
	}
	return cells
}

type column struct {
	Name        string
	LogicalType struct {
		Type  string
		Scale int
	}
}

func columnNames(columns []column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

func newRow(kind string, fields []json.RawMessage, columns []column) Row {
	for i, c := range columns {
		if c.LogicalType.Type == "DECIMAL" && i < len(fields) {
			fields[i] = plainDecimal(fields[i], c.LogicalType.Scale)
		}
	}
	return Row{Kind: shortKind(kind), Fields: fields}
}

// plainDecimal writes a decimal as SQL does: the gateway sends 100.00 as 1E+2.
func plainDecimal(field json.RawMessage, scale int) json.RawMessage {
	number, ok := new(big.Rat).SetString(string(field))
	if !ok {
		return field
	}
	return json.RawMessage(number.FloatString(scale))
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
