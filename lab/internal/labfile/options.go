package labfile

import (
	"maps"
	"slices"
	"strings"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/yamldoc"
)

func (d checker) checkFlinkConfig(version string, config map[string]string) {
	d.checkConfig(config)
	for key, value := range config {
		d.Report(yamldoc.Entry(config, key), checkFlinkValue(version, key, value))
	}
}

func checkFlinkValue(version, key, value string) error {
	if before(version, "1.19") && strings.Contains(value, "#") {
		return problem.Input("Flink %s would cut the value of %s off at its #", version, key).
			Try("Leave the # out, or use Flink 1.20 or later.")
	}
	return nil
}

func (d checker) checkConfig(config map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(config)) {
		d.Report(yamldoc.Entry(config, key), checkOption(key, config[key]))
	}
}

// checkOption refuses an option that would not stay one line of a configuration file.
func checkOption(key, value string) error {
	if err := (spec.NameRule{What: "an option's key", Marks: "._-", Most: 256}).Check(key); err != nil {
		return err
	}
	if spec.HasControl(value) {
		return problem.Input("the value of %s holds a line break or another control character", key).
			Try("Write it on one line, or fold it with >-.")
	}
	return nil
}
