package flink

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"flinklab/lab/internal/quote"
)

// normalizer writes equal values of a type as the same JSON, whether they came from the gateway or from a user.
// The form is the gateway's own, with decimals written out and the keys of maps in order.
type normalizer struct {
	zone      *time.Location
	fromFlink bool
	// ambiguity is set by a text that stands for more than one value.
	ambiguity error
}

// value returns the normal form of a value. A value that the type cannot hold is returned unchanged.
func (n *normalizer) value(t *sqlType, raw json.RawMessage) json.RawMessage {
	switch {
	case t == nil || len(raw) == 0 || isText(t):
		return raw
	case raw[0] == '"':
		text, _ := unquoted(raw)
		if normal, ok := n.text(t, text); ok {
			return normal
		}
	case raw[0] == '[' && t.Type == typeArray:
		return n.array(t, raw)
	case (raw[0] == '{' || raw[0] == '[') && t.Type == typeRow:
		return n.row(t, raw)
	case raw[0] == '{' && (t.Type == typeMap || t.Type == typeMultiset):
		return n.entries(t, raw)
	case t.Type == typeDecimal:
		return plainDecimal(raw, t.Scale)
	}
	return raw
}

// text reads the values that JSON holds as strings.
func (n *normalizer) text(t *sqlType, text string) (json.RawMessage, bool) {
	var ok bool
	switch {
	case t.Type == typeMonths || t.Type == typeDuration:
		amount, ok := parseInterval(t.Type, text)
		return strconv.AppendInt(nil, amount, 10), ok
	case t.Type == typeTime || t.Type == typeTimestamp || t.Type == typeInstant:
		text, ok = n.time(t.Type, text)
	case isBinary(t):
		text, ok = hexAsBase64(text)
	case isFloat(t):
		text, ok = yamlFloats[strings.ToLower(text)]
	}
	return json.RawMessage(quote.JSON(text)), ok
}

var yamlFloats = map[string]string{".nan": "NaN", ".inf": "Infinity", "+.inf": "Infinity", "-.inf": "-Infinity"}

func (n *normalizer) array(t *sqlType, raw json.RawMessage) json.RawMessage {
	var items []string
	for _, item := range itemsOf(raw) {
		items = append(items, string(n.value(t.ElementType, item.value)))
	}
	return json.RawMessage("[" + strings.Join(items, ",") + "]")
}

// row takes the fields by their names, or from a list by their positions.
func (n *normalizer) row(t *sqlType, raw json.RawMessage) json.RawMessage {
	items := itemsOf(raw)
	if raw[0] == '[' && len(items) != len(t.Fields) {
		return raw
	}
	members := make([]string, len(items))
	for i, item := range items {
		at := i
		if raw[0] == '{' && (i >= len(t.Fields) || t.Fields[i].Name != item.name) {
			at = slices.IndexFunc(t.Fields, func(f field) bool { return f.Name == item.name })
		}
		if at < 0 {
			return raw
		}
		members[i] = quote.JSON(t.Fields[at].Name) + ":" + string(n.value(t.Fields[at].FieldType, item.value))
	}
	return json.RawMessage("{" + strings.Join(members, ",") + "}")
}

func (n *normalizer) entries(t *sqlType, raw json.RawMessage) json.RawMessage {
	keyType, valueType := t.entry()
	var members []string
	for _, item := range itemsOf(raw) {
		members = append(members, quote.JSON(n.key(keyType, item.name))+":"+string(n.value(valueType, item.value)))
	}
	slices.Sort(members) // Flink may retract a row with its entries in another order
	return json.RawMessage("{" + strings.Join(members, ",") + "}")
}

func (n *normalizer) key(t *sqlType, name string) string {
	if isText(t) {
		return name
	}
	normal := n.value(t, fromText(t, name))
	if text, ok := unquoted(normal); ok {
		return text
	}
	if number, err := strconv.ParseFloat(string(normal), 64); err == nil && isFloat(t) {
		return strconv.FormatFloat(number, 'g', -1, 64)
	}
	return string(normal)
}

// fromText converts a value that Flink has written as text to JSON.
func fromText(t *sqlType, text string) json.RawMessage {
	if t.Type == "BOOLEAN" && (strings.EqualFold(text, "true") || strings.EqualFold(text, "false")) {
		return json.RawMessage(strings.ToLower(text))
	}
	if (isNumber(t) || t.Type == "VARIANT") && json.Valid([]byte(text)) {
		return json.RawMessage(text)
	}
	return json.RawMessage(quote.JSON(text))
}

// plainDecimal writes a decimal as SQL does: the gateway sends 100.00 as 1E+2. It never rounds.
func plainDecimal(raw json.RawMessage, scale int) json.RawMessage {
	number, ok := new(big.Rat).SetString(string(raw))
	if !ok {
		return raw
	}
	if places, _ := number.FloatPrec(); places > scale {
		return raw
	}
	return json.RawMessage(number.FloatString(scale))
}

// hexAsBase64 reads bytes as Flink's client prints them: x'00ff'.
func hexAsBase64(text string) (string, bool) {
	digits, opened := strings.CutPrefix(strings.ToLower(text), "x'")
	digits, closed := strings.CutSuffix(digits, "'")
	data, err := hex.DecodeString(digits)
	return base64.StdEncoding.EncodeToString(data), opened && closed && err == nil
}

func unquoted(raw json.RawMessage) (text string, ok bool) {
	ok = bytes.HasPrefix(raw, []byte(`"`)) && json.Unmarshal(raw, &text) == nil
	return text, ok
}

// item is an element of a JSON array, or a member of an object.
type item struct {
	name  string
	value json.RawMessage
}

// itemsOf splits a valid array or object. Unlike a Go map, it keeps names that repeat.
func itemsOf(container json.RawMessage) (items []item) {
	decoder := json.NewDecoder(bytes.NewReader(container))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var next item
		if container[0] == '{' {
			name, _ := decoder.Token()
			next.name, _ = name.(string)
		}
		err = decoder.Decode(&next.value)
		items = append(items, next)
	}
	return items
}
