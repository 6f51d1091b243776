package spec

import (
	"cmp"
	"maps"
	"slices"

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
		if err == nil {
			d.checkOwnedOptions(*lab, []string{service}, container.Config)
		}
		if _, taken := flink.Containers[service]; err == nil && service != name {
			if taken {
				d.Report(entryOf(flink.Containers, name), problem.Input("the container %s is given twice", service))
			}
			delete(flink.Containers, name)
			flink.Containers[service] = container
		}
	}
	d.checkOwnedOptions(*lab, lab.FlinkServices(), flink.Config)
}
