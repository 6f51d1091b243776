package labfile

import (
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
)

// resolveVersions makes the versions exact. One that is unknown becomes empty, and rules nothing out.
func (d checker) resolveVersions(lab *spec.Lab) {
	flink, err := versions.FindFlink(lab.Flink.Version)
	d.Report(&lab.Flink.Version, err)
	kafka, err := versions.FindKafka(lab.Kafka.Version)
	d.Report(&lab.Kafka.Version, err)
	lab.Flink.Version, lab.Kafka.Version = flink.Version, kafka.Version
	if kafka.Version == "" {
		return
	}
	if flink.Version != "" && !talksTo(flink, kafka) && lab.Flink.Connector != spec.ConnectorNone {
		d.Report(d.FirstGiven(&lab.Kafka.Version, &lab.Flink.Version),
			problem.Input("the Kafka client of Flink %s needs Kafka %s or later, not %s",
				flink.Version, flink.MinKafka, kafka.Version).
				Try("Use Flink %s with Kafka %s, or Flink %s with Kafka %s.", newestFlinkFor(kafka), kafka.Version,
					flink.Version, oldestKafka(func(k versions.Kafka) bool { return talksTo(flink, k) })))
	}
	if lab.Security.SCRAM() && !kafka.SCRAM {
		d.Report(d.FirstGiven(&lab.Security.Mechanism, &lab.Preset),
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
		if flink.Tested && talksTo(flink, kafka) {
			newest = flink.Version
		}
	}
	return newest
}

func oldestKafka(fits func(versions.Kafka) bool) string {
	for _, kafka := range versions.AllKafka() {
		if kafka.Tested && fits(kafka) {
			return kafka.Version
		}
	}
	return ""
}

// before reports whether a version is known, and older than limit.
func before(version, limit string) bool { return version != "" && !versions.AtLeast(version, limit) }
