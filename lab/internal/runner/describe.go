package runner

import (
	"flinklab/lab/internal/services"
	"flinklab/lab/internal/spec"
)

// Describe returns what a report shows of a lab with these resolved settings.
func Describe(name string, settings spec.Lab) Lab {
	lab := Lab{
		Name: name, Preset: settings.Preset, Flink: settings.Flink.Version, Kafka: settings.Kafka.Version,
		Connector: settings.Flink.Connector,
		Protocol:  settings.Security.Protocol, Mechanism: settings.Security.Mechanism,
	}
	for _, service := range services.Of(settings).Usable() {
		lab.Services = append(lab.Services, Service{service.Name, service.Kind, service.Version})
	}
	for _, topic := range settings.Kafka.Topics {
		lab.Topics = append(lab.Topics, topic.Name)
	}
	return lab
}
