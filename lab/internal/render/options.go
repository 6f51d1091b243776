package render

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/quote"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
)

const legacyConfig = "flink-conf.yaml"

// bareYAML matches the values that YAML reads back as written: not 1.20, 010, null or [a].
var bareYAML = regexp.MustCompile(`^(0|[1-9][0-9]*( ?[a-df-zA-DF-Z][a-zA-Z]*)?|0\.0\.0\.0|[a-mo-zA-MO-Z/][\w,/.-]*(:/[\w/.-]+)?)$`)

// ConfigFile names a service's configuration in the lab's folder, or is empty if it has none.
func (l Lab) ConfigFile(service string) string {
	switch {
	case slices.Contains(l.Spec.Brokers(), service):
		return service + "/server.properties"
	case service == spec.ZooKeeper:
		return "zookeeper/zookeeper.properties"
	case !slices.Contains(l.Spec.FlinkServices(), service):
		return ""
	case versions.AtLeast(l.Flink.Version, "1.19"):
		return service + "/conf/config.yaml"
	}
	return service + "/conf/" + legacyConfig
}

// Set turns options into changes for SetOptions.
func Set(options map[string]string) map[string]*string {
	changes := make(map[string]*string, len(options))
	for key, value := range options {
		changes[key] = &value
	}
	return changes
}

// SetOptions returns a configuration with options changed where they stand,
// added at the end, or, if nil, removed. The file's name decides its syntax.
func SetOptions(name string, config []byte, changes map[string]*string) ([]byte, error) {
	lines := strings.Split(strings.TrimRight(string(config), "\r\n"), "\n")
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		sets := func(line string) bool {
			rest, found := strings.CutPrefix(line, key)
			return found && strings.IndexAny(strings.TrimSpace(rest), ":=") == 0
		}
		place := slices.IndexFunc(lines, sets)
		if lines = slices.DeleteFunc(lines, sets); place < 0 {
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
	legacy := path.Base(name) == legacyConfig
	switch {
	case path.Ext(name) == ".properties":
		return key + "=" + quote.Properties(value), nil
	case legacy && strings.ContainsAny(value, "#\r\n"):
		return "", problem.Input("the value of %s holds a # or a line break, which %s cannot express", key, legacyConfig).
			Try("Change the value, or use Flink 1.20 or later.")
	case !legacy && !bareYAML.MatchString(value):
		value = quote.YAML(value)
	}
	return fmt.Sprint(key, ": ", value), nil
}
