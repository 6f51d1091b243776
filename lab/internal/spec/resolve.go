package spec

import (
	"cmp"
	"maps"
	"slices"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/versions"
)

// formatVersion is the one version of the file formats.
const formatVersion = 1

// The limits on a lab's size.
const (
	maxNodes      = 9
	maxSlots      = 1024
	maxHosts      = 16
	maxTopics     = 1000
	maxPartitions = 1000
)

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

// resolveVersions makes the versions exact. One that is unknown becomes empty, and rules nothing out.
func (d *Document) resolveVersions(lab *Lab) {
	flink, err := versions.FindFlink(lab.Flink.Version)
	d.Report(&lab.Flink.Version, err)
	kafka, err := versions.FindKafka(lab.Kafka.Version)
	d.Report(&lab.Kafka.Version, err)
	lab.Flink.Version, lab.Kafka.Version = flink.Version, kafka.Version
	if kafka.Version == "" {
		return
	}
	if flink.Version != "" && !talksTo(flink, kafka) && lab.Flink.Connector != ConnectorNone {
		d.Report(d.firstGiven(&lab.Kafka.Version, &lab.Flink.Version),
			problem.Input("the Kafka client of Flink %s needs Kafka %s or later, not %s", flink.Version, flink.MinKafka, kafka.Version).
				Try("Use Flink %s with Kafka %s, or Flink %s with Kafka %s.", newestFlinkFor(kafka), kafka.Version,
					flink.Version, oldestKafka(func(k versions.Kafka) bool { return talksTo(flink, k) })))
	}
	if lab.Security.SCRAM() && !kafka.SCRAM {
		d.Report(d.firstGiven(&lab.Security.Mechanism, &lab.Preset),
			problem.Input("a lab on Kafka %s cannot use SCRAM", kafka.Version).
				Try("Use Kafka %s, or the preset sasl-plain.", oldestKafka(func(k versions.Kafka) bool {
					return k.SCRAM && versions.AtLeast(k.Version, kafka.Version)
				})))
	}
}

func talksTo(flink versions.Flink, kafka versions.Kafka) bool {
	return flink.MinKafka == "" || versions.AtLeast(kafka.Version, flink.MinKafka)
}

func newestFlinkFor(kafka versions.Kafka) (newest string) {
	for _, flink := range versions.AllFlink() {
		if flink.Tested && talksTo(flink, kafka) && (newest == "" || versions.AtLeast(flink.Version, newest)) {
			newest = flink.Version
		}
	}
	return newest
}

func oldestKafka(fits func(versions.Kafka) bool) (oldest string) {
	for _, kafka := range versions.AllKafka() {
		if kafka.Tested && fits(kafka) && (oldest == "" || versions.AtLeast(oldest, kafka.Version)) {
			oldest = kafka.Version
		}
	}
	return oldest
}

// before reports whether a version is known, and older than limit.
func before(version, limit string) bool { return version != "" && !versions.AtLeast(version, limit) }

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
