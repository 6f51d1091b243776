// Package optionfile reads and edits files with one option a line: Flink's configuration, and Java properties.
package optionfile

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/quote"
)

// LegacyFlink is the name of Flink's configuration before 1.19. It is not real YAML.
const LegacyFlink = "flink-conf.yaml"

// bareYAML matches the values that YAML reads back as written: not 1.20, 010, null or [a].
var bareYAML = regexp.MustCompile(`^(0|[1-9][0-9]*( ?[a-df-zA-DF-Z][a-zA-Z]*)?|0\.0\.0\.0|` +
	`[a-mo-zA-MO-Z/][\w,/.-]*(:/[\w/.-]+)?)$`)

// Set turns options into changes for Change.
func Set(options map[string]string) map[string]*string {
	changes := make(map[string]*string, len(options))
	for key, value := range options {
		changes[key] = &value
	}
	return changes
}

// Change returns a configuration with options changed where they stand,
// added at the end, or, if nil, removed. The file's name decides its syntax.
func Change(name string, config []byte, changes map[string]*string) ([]byte, error) {
	lines := strings.Split(strings.TrimRight(string(config), "\r\n"), "\n")
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		sets := func(line string) bool {
			rest, found := strings.CutPrefix(line, key)
			return found && strings.IndexAny(strings.TrimSpace(rest), ":=") == 0
		}
		place := slices.IndexFunc(lines, sets)
		lines = slices.DeleteFunc(lines, sets)
		if place < 0 {
			place = len(lines)
		}
		if changes[key] == nil {
			continue
		}
		line, err := optionLine(name, key, *changes[key])
		if err != nil {
			return nil, err
		}
		lines = slices.Insert(lines, place, line)
	}
	return []byte(strings.Join(lines, "\n") + "\n"), nil
}

func optionLine(name, key, value string) (string, error) {
	legacy := path.Base(name) == LegacyFlink
	switch {
	case path.Ext(name) == ".properties":
		return key + "=" + quote.Properties(value), nil
	case legacy && strings.ContainsAny(value, "#\r\n"):
		return "", problem.Input("the value of %s holds a # or a line break, which %s cannot express",
			key, LegacyFlink).
			Try("Change the value, or use Flink 1.20 or later.")
	case !legacy && !bareYAML.MatchString(value):
		value = quote.YAML(value)
	}
	return fmt.Sprint(key, ": ", value), nil
}

// Parse returns a file's options. Flat is false if the file has more than one `key: value` or `key=value`
// a line, such as nested keys. The file's name decides its syntax.
func Parse(name, text string) (options map[string]string, flat bool) {
	separator := ":"
	if path.Ext(name) == ".properties" {
		separator = "="
	}
	options, flat = map[string]string{}, true
	for line := range strings.Lines(text) {
		if path.Base(name) == LegacyFlink {
			line, _, _ = strings.Cut(line, "#")
		}
		if trimmed := strings.TrimSpace(line); trimmed == "" || trimmed[0] == '#' {
			continue
		}
		key, value, found := strings.Cut(line, separator)
		value = strings.TrimSpace(value)
		flat = flat && found && key == strings.TrimLeft(key, " \t") && !strings.HasSuffix(value, `\`)
		if path.Base(name) == "config.yaml" {
			_ = yaml.Unmarshal([]byte(value), &value) // what is no scalar stays as it is written
		}
		if found {
			options[strings.TrimSpace(key)] = value
		}
	}
	return options, flat
}
