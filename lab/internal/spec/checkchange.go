package spec

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"flinklab/lab/internal/problem"
)

func (c *stepChecker) change(change *Change) {
	if len(setKeys(change, "services")) == 0 {
		c.Report(change, problem.Input("change needs one of: config, add, connector, remove, write, replace").
			Try("To restart a service as it is, use fault: {restart: SERVICE}."))
	}
	c.expandServices(change)
	c.resolveJars(change.Add)
	onlyFlink := allAmong(change.Services, c.lab.FlinkServices())
	if !onlyFlink && (len(change.Add) > 0 || change.Connector != "") {
		c.Report(&change.Services, problem.Input("only Flink's containers have a lib/ to add jars to"))
	}
	if len(change.Config) > 0 && !onlyFlink && !allAmong(change.Services, c.lab.Brokers()) {
		c.Report(&change.Services, problem.Input("config is either for Flink's containers or for brokers").
			Try("Use a step for each, and write or replace for another service's files."))
	}
	c.changedOptions(change.Config, onlyFlink)
	for _, key := range slices.Sorted(maps.Keys(change.Config)) {
		c.Report(entryOf(change.Config, key), checkOwned(c.lab, change.Services, key, change.Config[key]))
	}
	c.changedFiles(change)
}

// expandServices replaces each group with its members.
func (c *stepChecker) expandServices(change *Change) {
	groups := map[string][]string{"flink": c.lab.FlinkServices(), "taskmanagers": c.lab.Taskmanagers(), "kafka": c.lab.Brokers()}
	if len(change.Services) == 0 {
		change.Services = groups["flink"]
		return
	}
	known := append(c.services(), slices.Sorted(maps.Keys(groups))...)
	var services []string
	for i, given := range change.Services {
		name, err := choose("service", given, known)
		c.Report(&change.Services[i], err)
		members, isGroup := groups[name]
		if !isGroup && err == nil {
			members = []string{name}
		}
		for _, member := range members {
			if !slices.Contains(services, member) {
				services = append(services, member)
			}
		}
	}
	change.Services = services
}

func allAmong(names, known []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(known, name) })
}

func (c *stepChecker) changedOptions(config map[string]*string, forFlink bool) {
	for _, key := range slices.Sorted(maps.Keys(config)) {
		value := ""
		if config[key] != nil {
			value = *config[key]
		}
		c.Report(entryOf(config, key), checkOption(key, value))
		if forFlink {
			c.Report(entryOf(config, key), checkFlinkValue(c.lab.Flink.Version, key, value))
		}
	}
}

func (c *stepChecker) changedFiles(change *Change) {
	for i, pattern := range change.Remove {
		c.Report(&change.Remove[i], checkInFolder(pattern))
		if _, err := path.Match(pattern, ""); err != nil {
			c.Report(&change.Remove[i], problem.Input("%q is not a file pattern", clip(pattern)).Try("Close each [ with a ]."))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(change.Write)) {
		c.Report(entryOf(change.Write, name), checkInFolder(name))
	}
	if change.Replace != nil {
		c.Report(&change.Replace.File, checkInFolder(change.Replace.File))
	}
}

func checkInFolder(name string) error {
	if !fs.ValidPath(name) || name == "." || strings.ContainsAny(name, `\:`) || hasControl(name) {
		return problem.Input("%q is not a path in the service's folder", clip(name)).Try("Write it as conf/log4j.properties is, with no .. and no leading slash.")
	}
	return nil
}
