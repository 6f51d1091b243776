package flink

import (
	"encoding/json"
	"strings"
	"testing"
)

func typeOf(name string) *sqlType { return &sqlType{Type: name, Scale: 2} }

func mapOf(key, value string) *sqlType {
	return &sqlType{Type: typeMap, KeyType: typeOf(key), ValueType: typeOf(value)}
}

func TestWhatCountsAsAColumnsValue(t *testing.T) {
	pair := &sqlType{Type: typeRow, Fields: []field{{"a", typeOf(typeDecimal)}, {"b", typeOf(typeInstant)}}}
	for _, c := range []struct {
		of *sqlType
		// same and other hold what a user may write, with | between the values.
		sent, same, other string
	}{
		{typeOf("VARCHAR"), `"1.10"`, `"1.10"`, `"1.1"|1.10|null`},
		{typeOf("VARCHAR"), `"2024-01-01T10:00:00"`, `"2024-01-01T10:00:00"`, `"2024-01-01 10:00:00"`},
		{typeOf(typeDecimal), `1E+2`, `100|100.000`, `100.001|99.999|"100.00"`},
		{typeOf("DOUBLE"), `"-Infinity"`, `"-Infinity"|"-.inf"`, `".inf"|"NaN"|null`},
		{typeOf("BINARY"), `"AP8="`, `"AP8="|"x'00FF'"`, `"x'00ff"|"x'ff'"|"00ff"`},
		{typeOf(typeTime), `"1970-01-01T10:00:00.5"`, `"10:00:00.500"`, `"10:00:00"|"2024-01-01 10:00:00.5"`},
		{
			typeOf(typeTimestamp), `"2024-01-01T10:00:00"`, `"2024-01-01 10:00:00.000"|"2024-01-01T10:00:00"`,
			`"2024-01-01 10:00:00.0000000001"|"2024-01-01T10:00:00Z"`,
		},
		{
			typeOf(typeInstant), `"2024-03-31T01:30:00Z"`, `"2024-03-31 03:30:00.000"|"2024-03-31 10:30:00+09:00"`,
			`"2024-03-31 01:30:00"|"2024-03-31 02:30:00"|"2024-03-31T03:30:00Z"`,
		},
		{typeOf(typeMonths), `-14`, `-14|"-1-02"`, `"+1-02"|"-14"`},
		{typeOf(typeDuration), `86400050`, `"+1 00:00:00.05"`, `"+1 00:00:00.5"|"+1 00:00:00.0501"`},
		{
			mapOf("DOUBLE", "VARCHAR"), `{"2.0":"b","1.0":"a"}`, `{"1":"a","2":"b"}`,
			`{"1":"a, 2=b"}|{"1":"a","1.0":"a","2":"b"}`,
		},
		{mapOf("VARCHAR", typeDecimal), `{"1.0":1E+1}`, `{"1.0":10}`, `{"1":10}`},
		{pair, `{"a":1,"b":"1970-01-01T00:00:00Z"}`, `[1.0,"1970-01-01 01:00:00"]`, `[1]|{"a":1}|{"a":1,"c":2}`},
	} {
		s := &schema{columns: []column{{"c", c.of}}, zone: location("Europe/Berlin")}
		row := s.row("INSERT", []json.RawMessage{[]byte(c.sent)}, asJSON)
		for texts, same := range map[string]bool{c.same: true, c.other: false} {
			for text := range strings.SplitSeq(texts, "|") {
				values := []json.RawMessage{[]byte(text)}
				if err := row.Normalize(values); err != nil || (string(values[0]) == string(row.Fields[0])) != same {
					t.Errorf("%s became %s and %s became %s: %v", c.sent, row.Fields[0], text, values[0], err)
				}
			}
		}
	}
}

func TestATimeThatNamesNoOneInstantIsRefused(t *testing.T) {
	for zone, want := range map[string]string{"Europe/Berlin": "comes twice", "Nowhere/Known": "has no offset"} {
		row := Row{schema: &schema{columns: []column{{"c", typeOf(typeInstant)}}, zone: location(zone)}}
		err := row.Normalize([]json.RawMessage{[]byte(`"2024-10-27 02:30:00"`)})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", zone, err)
		}
	}
}

func TestRowsInACollectionAreCastOnlyWhereThatIsSafe(t *testing.T) {
	rows := &sqlType{Type: typeArray, ElementType: &sqlType{Type: typeRow, Fields: []field{{"a`b", typeOf(typeTime)}}}}
	columns := []column{{"r", rows}}
	if got, _ := castExpressions(columns, false); got[0] != "CAST(`r` AS ARRAY<ROW<`a``b` TIMESTAMP(3)>>)" {
		t.Errorf("got %s", got)
	}
	if got, changed := castExpressions(columns, true); changed {
		t.Errorf("got %s", got)
	}
}

func TestStructuredTypesBecomeRows(t *testing.T) {
	for _, described := range []string{"STRUCTURED<'a.B', `>*` INT NOT NULL>", "*a.B$C<`>*` INT NOT NULL>*"} {
		if got := asRowType(described); got != "ROW<`>*` INT>" {
			t.Errorf("%s became %s", described, got)
		}
	}
}
