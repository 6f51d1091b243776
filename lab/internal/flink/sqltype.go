package flink

import (
	"fmt"
	"slices"
	"strings"
)

// The gateway's names of the types that need special handling.
const (
	typeArray     = "ARRAY"
	typeMap       = "MAP"
	typeMultiset  = "MULTISET"
	typeRow       = "ROW"
	typeDecimal   = "DECIMAL"
	typeTime      = "TIME_WITHOUT_TIME_ZONE"
	typeTimestamp = "TIMESTAMP_WITHOUT_TIME_ZONE"
	typeInstant   = "TIMESTAMP_WITH_LOCAL_TIME_ZONE"
	typeMonths    = "INTERVAL_YEAR_MONTH"
	typeDuration  = "INTERVAL_DAY_TIME"
)

type column struct {
	Name        string
	LogicalType *sqlType
}

// sqlType is a type as the gateway describes it.
type sqlType struct {
	Type                            string
	Precision, Scale                int
	ElementType, KeyType, ValueType *sqlType
	Fields                          []field
}

type field struct {
	Name      string
	FieldType *sqlType
}

// entry returns the types of a map's keys and values. A multiset is a map from each element to its count.
func (t *sqlType) entry() (key, value *sqlType) {
	if t.Type == typeMultiset {
		return t.ElementType, &sqlType{Type: "INTEGER"}
	}
	return t.KeyType, t.ValueType
}

// has reports whether t, or any type inside it, passes the test.
func (t *sqlType) has(test func(*sqlType) bool) bool {
	if t == nil {
		return false
	}
	for _, field := range t.Fields {
		if field.FieldType.has(test) {
			return true
		}
	}
	return test(t) || t.ElementType.has(test) || t.KeyType.has(test) || t.ValueType.has(test)
}

func anyColumn(columns []column, test func(*sqlType) bool) bool {
	return slices.ContainsFunc(columns, func(c column) bool { return c.LogicalType.has(test) })
}

func isText(t *sqlType) bool    { return t.Type == "CHAR" || t.Type == "VARCHAR" }
func isBinary(t *sqlType) bool  { return t.Type == "BINARY" || t.Type == "VARBINARY" }
func isFloat(t *sqlType) bool   { return t.Type == "FLOAT" || t.Type == "DOUBLE" }
func isInstant(t *sqlType) bool { return t.Type == typeInstant }

func isNumber(t *sqlType) bool {
	return strings.HasSuffix(t.Type, "INT") || t.Type == "INTEGER" || t.Type == typeDecimal || isFloat(t)
}

// needsCast reports whether the gateway's JSON has no form for a type, or one that drops a part of its value.
func needsCast(t *sqlType) bool {
	key, _ := t.entry()
	return t.Type == typeTime || t.Type == "RAW" || (key != nil && !isText(key))
}

func keyNeedsCast(t *sqlType) bool {
	key, _ := t.entry()
	return key.has(needsCast)
}

// hasNoSafeCast reports whether Flink has no cast that makes a type fit for JSON.
// Two different binary keys could become the same text.
func hasNoSafeCast(t *sqlType) bool {
	key, _ := t.entry()
	return t.Type == "VARIANT" || key.has(isBinary)
}

// isRowCollection reports whether t is an array, a map or a multiset with rows inside.
func isRowCollection(t *sqlType) bool {
	return t.Type != typeRow && t.has(func(inner *sqlType) bool { return inner.Type == typeRow })
}

// castTarget returns, in SQL, a type that holds all of t's values and that the gateway writes in full.
// Keys need two casts, first without textKeys, because a TIME that is cast straight to text loses its fraction.
func (t *sqlType) castTarget(textKeys bool) string {
	key, value := t.entry()
	keys := "STRING"
	if key != nil && !textKeys {
		keys = key.castTarget(false)
	}
	switch t.Type {
	case typeArray:
		return "ARRAY<" + t.ElementType.castTarget(textKeys) + ">"
	case typeMap:
		return "MAP<" + keys + ", " + value.castTarget(textKeys) + ">"
	case typeMultiset:
		return "MULTISET<" + keys + ">"
	case typeRow:
		fields := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = quoteName(field.Name) + " " + field.FieldType.castTarget(textKeys)
		}
		return "ROW<" + strings.Join(fields, ", ") + ">"
	case typeDecimal:
		return fmt.Sprintf("DECIMAL(%d, %d)", t.Precision, t.Scale)
	case typeTime:
		return "TIMESTAMP(3)"
	case typeTimestamp:
		return fmt.Sprintf("TIMESTAMP(%d)", t.Precision)
	case typeInstant:
		return fmt.Sprintf("TIMESTAMP_LTZ(%d)", t.Precision)
	case "BINARY", "VARBINARY":
		return "BYTES"
	case "CHAR", "VARCHAR", "RAW", typeMonths, typeDuration:
		return "STRING"
	}
	return t.Type
}

func quoteName(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }
