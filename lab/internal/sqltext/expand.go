package sqltext

import (
	"maps"
	"slices"
	"strings"

	"flinklab/lab/internal/problem"
)

// Expand replaces each ${name} outside strings and comments with its value,
// which is indented as its line is and not expanded again.
// A name that has no value is an error. Placeholders for hidden values are left for FillSQL.
func Expand(sql string, values map[string]string) (string, error) {
	var out strings.Builder
	copied, line, margin := 0, 0, ""
	for next, err := range tokens(sql) {
		if err != nil {
			return "", err
		}
		if next.line != line {
			before := sql[strings.LastIndexByte(sql[:next.start], '\n')+1 : next.start]
			line, margin = next.line, before[:len(before)-len(strings.TrimLeft(before, " \t"))]
		}
		name, isPlaceholder := strings.CutPrefix(next.text, "${")
		if !isPlaceholder || placeholder().MatchString(next.text) {
			continue
		}
		name = strings.TrimSuffix(name, "}")
		value, known := values[name]
		if !known {
			return "", &Error{next.line, problem.Unknown("placeholder", name, slices.Sorted(maps.Keys(values)))}
		}
		out.WriteString(sql[copied:next.start])
		out.WriteString(indented(value, margin))
		copied = next.end()
	}
	return out.String() + sql[copied:], nil
}

// indented puts margin after each line break of sql that is not inside a string.
func indented(sql, margin string) string {
	var out strings.Builder
	copied := 0
	for next, err := range tokens(sql) {
		if err != nil {
			break
		}
		out.WriteString(strings.ReplaceAll(sql[copied:next.start], "\n", "\n"+margin))
		out.WriteString(next.text)
		copied = next.end()
	}
	return out.String() + sql[copied:]
}
