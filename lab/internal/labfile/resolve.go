package labfile

import (
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/yamldoc"
	"flinklab/templates"
)

// The limits on a lab's size.
const (
	maxNodes  = 9
	maxSlots  = 1024
	maxHosts  = 16
	maxTopics = 1000
)

// checker checks a lab, and reports each problem at its line in the document.
type checker struct{ *yamldoc.Document }

// ResolveIn does in place what Resolve does, for a Lab that is part of a document.
func ResolveIn(document *yamldoc.Document, lab *spec.Lab, overrides Overrides) {
	d := checker{document}
	d.CheckVersion(&lab.Version)
	d.override(lab, overrides)
	d.nameServices(lab)
	d.applyPreset(lab, templates.FS)
	d.Count(&lab.Flink.Taskmanagers, "taskmanagers", 1, maxNodes)
	d.Count(&lab.Flink.Slots, "slots", 32, maxSlots)
	d.Count(&lab.Kafka.Brokers, "brokers", 1, maxNodes)
	d.resolveSecurity(&lab.Security)
	d.resolveVersions(lab)
	d.resolveFlink(lab)
	d.resolveKafka(lab)
	if lab.Security.ACLs != nil {
		d.checkAuthorizer(lab)
		d.checkACLs(*lab, *lab.Security.ACLs)
	}
	d.resolveServices(lab)
	d.checkTogether(lab)
}

func (d checker) override(lab *spec.Lab, overrides Overrides) {
	if overrides.Preset != "" {
		lab.Security.Protocol, lab.Security.Mechanism = "", ""
		d.SetPosition(&lab.Security.Protocol, yamldoc.Position{})
		d.SetPosition(&lab.Security.Mechanism, yamldoc.Position{})
	}
	setByFlag(d, &lab.Preset, overrides.Preset, "--preset")
	setByFlag(d, &lab.Flink.Version, overrides.Flink, "--flink")
	setByFlag(d, &lab.Kafka.Version, overrides.Kafka, "--kafka")
	setByFlag(d, &lab.Kafka.Brokers, overrides.Brokers, "--brokers")
	setByFlag(d, &lab.Flink.Taskmanagers, overrides.Taskmanagers, "--taskmanagers")
}

func setByFlag[T comparable](d checker, target *T, value T, flag string) {
	var unset T
	if value != unset {
		*target = value
		d.SetPosition(target, yamldoc.Position{File: flag})
	}
}
