package labfile

import (
	"cmp"
	"maps"
	"slices"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/yamldoc"
)

func (d checker) resolveFlink(lab *spec.Lab) {
	flink := &lab.Flink
	flink.Connector = cmp.Or(flink.Connector, spec.ConnectorSQL)
	d.Pick(&flink.Connector, "connector", []string{spec.ConnectorSQL, spec.ConnectorThin, spec.ConnectorNone})
	if flink.Image != "" {
		d.Report(&flink.Image, checkImage(flink.Image))
	}
	d.resolveJars(flink.Jars)
	d.checkFlinkConfig(flink.Version, flink.Config)
	for _, name := range slices.Sorted(maps.Keys(flink.Containers)) {
		container := flink.Containers[name]
		d.resolveJars(container.Jars)
		d.checkFlinkConfig(flink.Version, container.Config)
		service, err := yamldoc.Choose("Flink container", name, lab.FlinkServices())
		at := yamldoc.Entry(flink.Containers, name)
		d.Report(at, err)
		if err == nil {
			d.checkOwnedOptions(*lab, []string{service}, container.Config)
		}
		if _, taken := flink.Containers[service]; err == nil && service != name {
			if taken {
				d.Report(at, problem.Input("the container %s is given twice", service))
			}
			delete(flink.Containers, name)
			flink.Containers[service] = container
		}
	}
	d.checkOwnedOptions(*lab, lab.FlinkServices(), flink.Config)
}

func checkImage(name string) error {
	return spec.NameRule{What: "an image's name", Marks: "._-/:@", Most: 512}.Check(name)
}
