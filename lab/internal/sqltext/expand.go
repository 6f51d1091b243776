package sqltext

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"flinklab/lab/internal/problem"
)

// Expand replaces each ${name} outside strings and comments with its value,
// which is not expanded again. A name that has no value is an error.
func Expand(sql string, values map[string]string) (string, error) {
	var out strings.Builder
	copied := 0
	for next, err := range tokens(sql) {
		if err != nil {
			return "", err
		}
		name, isPlaceholder := strings.CutPrefix(next.text, "${")
		if !isPlaceholder {
			continue
		}
		name = strings.TrimSuffix(name, "}")
		value, known := values[name]
		if !known {
			unknown := problem.Unknown("placeholder", name, slices.Sorted(maps.Keys(values)))
			return "", fmt.Errorf("line %d: %w", next.line, unknown)
		}
		out.WriteString(sql[copied:next.start])
		out.WriteString(value)
		copied = next.end()
	}
	return out.String() + sql[copied:], nil
}
