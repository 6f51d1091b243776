package runner

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/problem"
	flinkservice "flinklab/lab/internal/services/flink"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/versions"
	"flinklab/lab/internal/yamldoc"
)

// Change edits the folders of some services and restarts them. Remove comes first, then the rest.
type Change struct {
	// Services holds real service names once loaded: the groups are written out.
	Services []string `yaml:"services,omitempty"`
	// Config holds nil for a key to delete.
	Config map[string]*string `yaml:"config,omitempty"`
	// Add holds Maven coordinates and, once loaded, absolute paths.
	Add       []string          `yaml:"add,omitempty"`
	Connector string            `yaml:"connector,omitempty" enum:"sql,thin"`
	Remove    []string          `yaml:"remove,omitempty"`
	Write     map[string]string `yaml:"write,omitempty"`
	Replace   *Replace          `yaml:"replace,omitempty"`
}

// Help describes each key.
func (Change) Help() map[string]string {
	return map[string]string{
		"services":  "The services, or the groups flink (the default), taskmanagers and kafka.",
		"config":    "Flink or broker options to set. null deletes one.",
		"add":       "Jars to put in lib/, as paths or Maven coordinates.",
		"connector": "Puts the jars of this connector, for the lab's Flink version, in lib/.",
		"remove":    "Files to delete, as patterns in the service's folder, such as lib/kafka-clients-*.jar.",
		"write":     "Files to write, as text by path in the service's folder.",
		"replace":   "Text to replace in a file.",
	}
}

// Replace replaces every occurrence of a text in a file of a service's folder.
type Replace struct {
	File string `yaml:"file" spec:"required"`
	Old  string `yaml:"old" spec:"required"`
	New  string `yaml:"new"`
}

// Help describes each key.
func (Replace) Help() map[string]string {
	return map[string]string{
		"file": "The file's path in the service's folder.",
		"old":  "The text to find, which must be there.",
		"new":  "The text to put in its place.",
	}
}

func (ch *Change) check(c *stepChecker) {
	if len(yamldoc.SetKeys(ch, "services")) == 0 {
		c.Report(ch, problem.Input("change needs one of: config, add, connector, remove, write, replace").
			Try("To restart a service as it is, use fault: {restart: SERVICE}."))
	}
	ch.expandServices(c)
	labfile.ResolveJars(c.Document, ch.Add)
	onlyFlink := allAmong(ch.Services, c.lab.FlinkServices())
	if !onlyFlink && (len(ch.Add) > 0 || ch.Connector != "") {
		c.Report(&ch.Services, problem.Input("only Flink's containers have a lib/ to add jars to"))
	}
	if len(ch.Config) > 0 && !onlyFlink && !allAmong(ch.Services, c.lab.Brokers()) {
		c.Report(&ch.Services, problem.Input("config is either for Flink's containers or for brokers").
			Try("Use a step for each, and write or replace for another service's files."))
	}
	labfile.CheckChange(c.Document, c.lab, ch.Services, ch.Config, onlyFlink)
	ch.checkFiles(c)
}

// expandServices replaces each group with its members.
func (ch *Change) expandServices(c *stepChecker) {
	groups := map[string][]string{
		"flink": c.lab.FlinkServices(), "taskmanagers": c.lab.Taskmanagers(), "kafka": c.lab.Brokers(),
	}
	if len(ch.Services) == 0 {
		ch.Services = groups["flink"]
		return
	}
	known := append(c.model.Usable().Names(), slices.Sorted(maps.Keys(groups))...)
	var services []string
	for i, given := range ch.Services {
		name, err := yamldoc.Choose("service", given, known)
		c.Report(&ch.Services[i], err)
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
	ch.Services = services
}

func allAmong(names, known []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(known, name) })
}

func (ch *Change) checkFiles(c *stepChecker) {
	for i, pattern := range ch.Remove {
		c.Report(&ch.Remove[i], checkInFolder(pattern))
		if _, err := path.Match(pattern, ""); err != nil {
			c.Report(&ch.Remove[i], problem.Input("%q is not a file pattern", yamldoc.Clip(pattern)).
				Try("Close each [ with a ]."))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(ch.Write)) {
		c.Report(yamldoc.Entry(ch.Write, name), checkInFolder(name))
	}
	if ch.Replace != nil {
		c.Report(&ch.Replace.File, checkInFolder(ch.Replace.File))
	}
}

func checkInFolder(name string) error {
	if !fs.ValidPath(name) || name == "." || strings.ContainsAny(name, `\:`) || spec.HasControl(name) {
		return problem.Input("%q is not a path in the service's folder", yamldoc.Clip(name)).
			Try("Write it as conf/log4j.properties is, with no .. and no leading slash.")
	}
	return nil
}

func (ch *Change) subject() string { return strings.Join(ch.Services, ", ") }

func (*Change) traits() traits { return traits{alters: true, endsJobs: true} }

func (ch *Change) inputs() inputs {
	var secrets []string
	for name, value := range ch.Config {
		if value != nil {
			secrets = append(secrets, sqltext.ValuesInOption(name, *value)...)
		}
	}
	for _, text := range ch.Write {
		secrets = append(secrets, sqltext.ValuesIn(text)...)
	}
	return inputs{secrets: secrets, jars: ch.jars}
}

// jars returns the paths and Maven coordinates of the jars that a change adds to a lab.
func (ch *Change) jars(lab spec.Lab) ([]string, error) {
	release, err := versions.FindFlink(lab.Flink.Version)
	return slices.Concat(flinkservice.ConnectorJars(release, ch.Connector), ch.Add), err
}

func (ch *Change) run(ctx context.Context, r *Attached) error {
	return r.injector.disrupt(ctx, disruption{services: ch.Services, work: func() error {
		if err := Edit(ctx, r.host, r.lab, ch); err != nil {
			return err
		}
		return r.injector.restart(ctx, ch.Services...)
	}})
}
