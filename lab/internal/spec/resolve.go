package spec

import (
	"cmp"
	"maps"
	"slices"

	"flinklab/lab/internal/problem"
)

// formatVersion is the one version of the file formats.
const formatVersion = 1

// The limits on a lab's size.
const (
	maxNodes  = 9
	maxSlots  = 1024
	maxHosts  = 16
	maxTopics = 1000
)

// MaxPartitions keeps a slip of the finger from exhausting a lab's small broker.
const MaxPartitions = 1000

// ResolveLab does in place what Resolve does, for a Lab that is part of the document.
func (d *Document) ResolveLab(lab *Lab, overrides Overrides) {
	d.CheckVersion(&lab.Version)
	d.override(lab, overrides)
	d.applyPreset(lab)
	d.count(&lab.Flink.Taskmanagers, "taskmanagers", 1, maxNodes)
	d.count(&lab.Flink.Slots, "slots", 32, maxSlots)
	d.count(&lab.Kafka.Brokers, "brokers", 1, maxNodes)
	d.resolveSecurity(&lab.Security)
	d.resolveVersions(lab)
	d.resolveFlink(lab)
	d.resolveKafka(lab)
	if lab.Security.ACLs != nil {
		d.checkAuthorizer(lab)
		d.checkACLs(*lab, *lab.Security.ACLs)
	}
}

// CheckVersion checks the number of a file's format, and fills it in if it is missing.
func (d *Document) CheckVersion(version *int) {
	if *version != formatVersion && (*version != 0 || d.given(version)) {
		d.Report(version, problem.Input("this lab reads files of version %d, not %d", formatVersion, *version).
			Try("Write `version: %d`, or upgrade lab. Flink's and Kafka's versions go under flink and kafka.", formatVersion))
	}
	*version = formatVersion
}

func (d *Document) override(lab *Lab, overrides Overrides) {
	if overrides.Preset != "" {
		lab.Security.Protocol, lab.Security.Mechanism = "", ""
		delete(d.at, &lab.Security.Protocol)
		delete(d.at, &lab.Security.Mechanism)
	}
	setByFlag(d, &lab.Preset, overrides.Preset, "--preset")
	setByFlag(d, &lab.Flink.Version, overrides.Flink, "--flink")
	setByFlag(d, &lab.Kafka.Version, overrides.Kafka, "--kafka")
	setByFlag(d, &lab.Kafka.Brokers, overrides.Brokers, "--brokers")
	setByFlag(d, &lab.Flink.Taskmanagers, overrides.Taskmanagers, "--taskmanagers")
}

func setByFlag[T comparable](d *Document, target *T, value T, flag string) {
	var unset T
	if value != unset {
		*target = value
		d.at[target] = Position{File: flag}
	}
}

// applyPreset fills in the protocol and the mechanism where the lab leaves them open.
func (d *Document) applyPreset(lab *Lab) {
	security := &lab.Security
	if lab.Preset == "" && security.Protocol == "" && security.Mechanism == "" {
		lab.Preset = defaultPreset
	}
	var preset Security
	if lab.Preset != "" {
		var err error
		lab.Preset, preset, err = findPreset(lab.Preset)
		d.Report(&lab.Preset, err)
	}
	security.Protocol = cmp.Or(security.Protocol, preset.Protocol, "SASL_PLAINTEXT")
	if security.SASL() {
		security.Mechanism = cmp.Or(security.Mechanism, preset.Mechanism, "GSSAPI")
	}
}

// count defaults a number and keeps it within its limit, so that later checks can rely on it.
func (d *Document) count(target *int, what string, usual, most int) {
	if *target == 0 && !d.given(target) {
		*target = usual
	}
	if *target < 1 || *target > most {
		d.Report(target, problem.Input("%s must be from 1 to %d, not %d", what, most, *target))
		*target = usual
	}
}

// clone copies all that resolving writes to.
func (l Lab) clone() Lab {
	l.Flink.Jars = slices.Clone(l.Flink.Jars)
	l.Flink.Containers = maps.Clone(l.Flink.Containers)
	for name, container := range l.Flink.Containers {
		container.Jars = slices.Clone(container.Jars)
		l.Flink.Containers[name] = container
	}
	l.Kafka.Hosts = slices.Clone(l.Kafka.Hosts)
	l.Kafka.Topics = slices.Clone(l.Kafka.Topics)
	if l.Security.ACLs != nil {
		acls := append([]ACL{}, *l.Security.ACLs...)
		for i := range acls {
			acls[i].Allow = slices.Clone(acls[i].Allow)
		}
		l.Security.ACLs = &acls
	}
	return l
}
