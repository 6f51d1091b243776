package yamldoc

import (
	"encoding/json"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/quote"
)

// Custom is a type that decodes itself.
type Custom interface {
	DecodeYAML(Value) error
	// JSONTypes lists the JSON Schema types that it accepts.
	JSONTypes() []string
}

// Value is a part of a document, as a Custom type gets it.
type Value struct {
	decoder decoder
	node    *yaml.Node
	field   field
}

// Key is the key that the value stands under.
func (v Value) Key() string { return v.field.key }

// IsNull reports whether the key has no value.
func (v Value) IsNull() bool { return isNull(v.node) }

// IsScalar reports whether the value is neither a list nor a mapping.
func (v Value) IsScalar() bool { return v.node.Kind == yaml.ScalarNode }

// IsList reports whether the value is a list.
func (v Value) IsList() bool { return v.node.Kind == yaml.SequenceNode }

// Typed returns a scalar exactly as it was typed.
func (v Value) Typed() string { return v.node.Value }

// Text returns the value as a string field would get it.
func (v Value) Text() (text string, err error) {
	err = storeScalar(v.node, reflect.ValueOf(&text).Elem(), v.field)
	return text, err
}

// Items returns the items of a list. Any other value stands for a list of one.
func (v Value) Items() (items []Value) {
	for _, node := range itemsOf(v.node) {
		items = append(items, Value{v.decoder, node, v.field})
	}
	return items
}

// JSON returns the value as JSON, with the keys in their order and the numbers digit for digit.
func (v Value) JSON() string { return v.decoder.jsonOf(v.node) }

// Report records a problem at the value's line.
func (v Value) Report(err error) { v.decoder.reportNode(v.node, err) }

func (d decoder) jsonOf(node *yaml.Node) string {
	var parts []string
	switch node.Kind {
	case yaml.MappingNode:
		for _, p := range d.pairs(node) {
			parts = append(parts, quote.JSON(p.key.Value)+":"+d.jsonOf(p.value))
		}
		return "{" + strings.Join(parts, ",") + "}"
	case yaml.SequenceNode:
		for _, item := range itemsOf(node) {
			parts = append(parts, d.jsonOf(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	default:
		return jsonScalar(node)
	}
}

func jsonScalar(node *yaml.Node) string {
	switch {
	case isNull(node):
		return "null"
	case node.ShortTag() == "!!bool":
		return strings.ToLower(node.Value)
	case node.Style == 0 && json.Valid([]byte(node.Value)):
		return node.Value
	}
	return quote.JSON(node.Value)
}
