package spec

import (
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/quote"
)

func (d *Document) storeLines(node *yaml.Node, lines *Lines, f field) error {
	*lines = Lines{}
	switch {
	case isNull(node):
		return noneGiven(f)
	case node.Kind == yaml.ScalarNode:
		for line := range strings.Lines(node.Value) {
			if strings.TrimSpace(line) != "" {
				*lines = append(*lines, strings.TrimSuffix(line, "\n"))
			}
		}
		return nil
	}
	for _, item := range itemsOf(node) {
		line := strings.TrimSuffix(item.Value, "\n")
		if item.Kind != yaml.ScalarNode {
			line = d.jsonOf(item)
		}
		if strings.TrimSpace(line) == "" || strings.Contains(line, "\n") {
			d.reportNode(item, problem.Input("a record must be one line of text").
				Try("For an empty value or a line break, set envelope: true and write {value: \"...\"}."))
		}
		*lines = append(*lines, line)
	}
	return nil
}

func (d *Document) storeRows(node *yaml.Node, rows *Rows, f field) error {
	*rows = Rows{}
	if node.Kind != yaml.SequenceNode {
		return noneGiven(f)
	}
	for _, row := range itemsOf(node) {
		*rows = append(*rows, d.jsonOf(&yaml.Node{Kind: yaml.SequenceNode, Content: itemsOf(row)}))
	}
	return nil
}

// MarshalYAML writes each row as a list, which is how it is read back.
func (r Rows) MarshalYAML() (any, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte("["+strings.Join(r, ",")+"]"), &document); err != nil {
		return nil, err
	}
	document.Content[0].Style = 0
	return document.Content[0], nil
}

// IsZero tells an empty list, which is written, from one that was not given.
func (l Lines) IsZero() bool { return l == nil }

func noneGiven(f field) error {
	return problem.Input("%s must be a list", f.key).Try("For none, write `%s: []`.", f.key)
}

// jsonOf writes YAML as JSON, with the keys in their order and the numbers digit for digit.
func (d *Document) jsonOf(node *yaml.Node) string {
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
