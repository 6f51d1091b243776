package spec

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"flinklab/lab/internal/problem"
)

func (d *Document) resolveFlink(lab *Lab) {
	flink := &lab.Flink
	flink.Connector = cmp.Or(flink.Connector, ConnectorSQL)
	d.pick(&flink.Connector, "connector", []string{ConnectorSQL, ConnectorThin, ConnectorNone})
	if flink.Image != "" {
		d.Report(&flink.Image, nameRule{what: "an image's name", marks: "._-/:@", most: 512}.check(flink.Image))
	}
	d.resolveJars(flink.Jars)
	d.checkFlinkConfig(flink.Version, flink.Config)
	for _, name := range slices.Sorted(maps.Keys(flink.Containers)) {
		container := flink.Containers[name]
		d.resolveJars(container.Jars)
		d.checkFlinkConfig(flink.Version, container.Config)
		service, err := choose("Flink container", name, lab.FlinkServices())
		d.Report(entryOf(flink.Containers, name), err)
		if _, taken := flink.Containers[service]; err == nil && service != name {
			if taken {
				d.Report(entryOf(flink.Containers, name), problem.Input("the container %s is given twice", service))
			}
			delete(flink.Containers, name)
			flink.Containers[service] = container
		}
	}
}

// pick gives a name its known spelling, or reports that it has none.
func (d *Document) pick(target *string, what string, known []string) {
	name, err := choose(what, *target, known)
	d.Report(target, err)
	if err == nil {
		*target = name
	}
}

// IsCoordinates reports whether an entry of a list of jars is Maven coordinates, not a path.
func IsCoordinates(jar string) bool {
	return strings.Contains(jar, ":") && !strings.ContainsAny(jar, `/\`) && !strings.EqualFold(filepath.Ext(jar), ".jar")
}

// resolveJars checks the coordinates, and makes the paths absolute.
func (d *Document) resolveJars(jars []string) {
	for i, jar := range jars {
		if IsCoordinates(jar) {
			d.Report(&jars[i], checkCoordinates(jar))
			continue
		}
		file, err := d.find(jar, false)
		switch {
		case err != nil:
			d.Report(&jars[i], err)
		case file.Path == "":
			d.Report(&jars[i], problem.Input("a file that ships with lab names its jars by their Maven coordinates"))
		case filepath.Ext(file.Path) != ".jar":
			d.Report(&jars[i], problem.Input("%s is not a jar", file).Try("Flink loads only files whose names end in .jar."))
		default:
			jars[i] = file.Path
		}
	}
}

func checkCoordinates(jar string) error {
	parts := strings.Split(jar, ":")
	unsafe := func(part string) bool { return nameRule{marks: "._-+", most: 200}.check(part) != nil }
	if len(parts) != 3 || slices.ContainsFunc(parts, unsafe) {
		return problem.Input("%q is neither a jar's path nor Maven coordinates", clip(jar)).Try("Write coordinates as group:artifact:version.")
	}
	return nil
}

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
