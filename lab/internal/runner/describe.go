package runner

import (
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
)

// Describe returns what a report shows of a lab with these resolved settings.
func Describe(name string, settings spec.Lab) Lab {
	lab := Lab{
		Name: name, Preset: settings.Preset, Flink: settings.Flink.Version, Kafka: settings.Kafka.Version,
		Connector: settings.Flink.Connector, Protocol: settings.Security.Protocol, Mechanism: settings.Security.Mechanism,
	}
	for _, service := range settings.FlinkServices() {
		lab.Services = append(lab.Services, Service{service, "flink", lab.Flink})
	}
	for _, broker := range settings.Brokers() {
		lab.Services = append(lab.Services, Service{broker, "kafka", lab.Kafka})
	}
	if release, err := versions.FindKafka(lab.Kafka); err == nil && release.ZooKeeper {
		lab.Services = append(lab.Services, Service{Name: spec.ZooKeeper, Kind: "zookeeper"})
	}
	if settings.Security.Kerberos() {
		lab.Services = append(lab.Services, Service{Name: spec.KDC, Kind: "kdc"})
	}
	for _, topic := range settings.Kafka.Topics {
		lab.Topics = append(lab.Topics, topic.Name)
	}
	return lab
}
