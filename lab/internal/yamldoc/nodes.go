package yamldoc

import (
	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/problem"
)

func followAlias(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

// pair is one key of a mapping, with its value.
type pair struct{ key, value *yaml.Node }

// pairs returns a mapping's keys, each once, followed by those that << merges in.
func (d decoder) pairs(mapping *yaml.Node) []pair {
	var own, merged []pair
	lines := map[string]int{}
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		key, value := followAlias(mapping.Content[i]), followAlias(mapping.Content[i+1])
		switch {
		case key.Kind != yaml.ScalarNode:
			d.reportNode(key, problem.Input("a key must be plain text").Try("Put text that holds braces in quotes."))
		case key.ShortTag() == "!!merge":
			merged = append(merged, d.merged(value)...)
		case lines[key.Value] != 0:
			d.reportNode(key, repeated(key.Value, lines[key.Value]))
		default:
			lines[key.Value] = key.Line
			own = append(own, pair{key, value})
		}
	}
	for _, p := range merged {
		if lines[p.key.Value] == 0 {
			lines[p.key.Value] = p.key.Line
			own = append(own, p)
		}
	}
	return own
}

func (d decoder) merged(value *yaml.Node) []pair {
	var pairs []pair
	for _, source := range itemsOf(value) {
		if source.Kind != yaml.MappingNode {
			d.reportNode(source, problem.Input("<< can only merge a mapping"))
			continue
		}
		pairs = append(pairs, d.pairs(source)...)
	}
	return pairs
}

// itemsOf returns a list's items. Anything else stands for a list of one.
func itemsOf(node *yaml.Node) []*yaml.Node {
	if node.Kind != yaml.SequenceNode {
		return []*yaml.Node{node}
	}
	items := make([]*yaml.Node, len(node.Content))
	for i, item := range node.Content {
		items[i] = followAlias(item)
	}
	return items
}

func repeated(key string, firstLine int) error {
	return problem.Input("%q is already set on line %d", key, firstLine).Try("Keep one of the two.")
}

func (d decoder) reportNode(node *yaml.Node, err error) {
	d.ReportAt(Position{d.name, node.Line}, err)
}
