package spec

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"flinklab/lab/internal/problem"
)

func (d *Document) checkFlinkConfig(version string, config map[string]string) {
	d.checkConfig(config)
	for key, value := range config {
		d.Report(entryOf(config, key), checkFlinkValue(version, key, value))
	}
}

func checkFlinkValue(version, key, value string) error {
	if before(version, "1.19") && strings.Contains(value, "#") {
		return problem.Input("Flink %s would cut the value of %s off at its #", version, key).Try("Leave the # out, or use Flink 1.20 or later.")
	}
	return nil
}

func (d *Document) checkConfig(config map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(config)) {
		d.Report(entryOf(config, key), checkOption(key, config[key]))
	}
}

// checkOption refuses an option that would not stay one line of a configuration file.
func checkOption(key, value string) error {
	if err := (nameRule{what: "an option's key", marks: "._-", most: 256}).check(key); err != nil {
		return err
	}
	if hasControl(value) {
		return problem.Input("the value of %s holds a line break or another control character", key).
			Try("Write it on one line, or fold it with >-.")
	}
	return nil
}

func hasControl(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) })
}
