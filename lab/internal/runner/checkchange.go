package runner

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/yamldoc"
)

func (c *stepChecker) change(change *Change) {
	if len(yamldoc.SetKeys(change, "services")) == 0 {
		c.Report(change, problem.Input("change needs one of: config, add, connector, remove, write, replace").
			Try("To restart a service as it is, use fault: {restart: SERVICE}."))
	}
	c.expandServices(change)
	labfile.ResolveJars(c.Document, change.Add)
	onlyFlink := allAmong(change.Services, c.lab.FlinkServices())
	if !onlyFlink && (len(change.Add) > 0 || change.Connector != "") {
		c.Report(&change.Services, problem.Input("only Flink's containers have a lib/ to add jars to"))
	}
	if len(change.Config) > 0 && !onlyFlink && !allAmong(change.Services, c.lab.Brokers()) {
		c.Report(&change.Services, problem.Input("config is either for Flink's containers or for brokers").
			Try("Use a step for each, and write or replace for another service's files."))
	}
	labfile.CheckChange(c.Document, c.lab, change.Services, change.Config, onlyFlink)
	c.changedFiles(change)
}

// expandServices replaces each group with its members.
func (c *stepChecker) expandServices(change *Change) {
	groups := map[string][]string{"flink": c.lab.FlinkServices(), "taskmanagers": c.lab.Taskmanagers(), "kafka": c.lab.Brokers()}
	if len(change.Services) == 0 {
		change.Services = groups["flink"]
		return
	}
	known := append(c.model.Usable().Names(), slices.Sorted(maps.Keys(groups))...)
	var services []string
	for i, given := range change.Services {
		name, err := yamldoc.Choose("service", given, known)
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

func (c *stepChecker) changedFiles(change *Change) {
	for i, pattern := range change.Remove {
		c.Report(&change.Remove[i], checkInFolder(pattern))
		if _, err := path.Match(pattern, ""); err != nil {
			c.Report(&change.Remove[i], problem.Input("%q is not a file pattern", yamldoc.Clip(pattern)).Try("Close each [ with a ]."))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(change.Write)) {
		c.Report(yamldoc.Entry(change.Write, name), checkInFolder(name))
	}
	if change.Replace != nil {
		c.Report(&change.Replace.File, checkInFolder(change.Replace.File))
	}
}

func checkInFolder(name string) error {
	if !fs.ValidPath(name) || name == "." || strings.ContainsAny(name, `\:`) || spec.HasControl(name) {
		return problem.Input("%q is not a path in the service's folder", yamldoc.Clip(name)).Try("Write it as conf/log4j.properties is, with no .. and no leading slash.")
	}
	return nil
}
