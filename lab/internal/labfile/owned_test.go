package labfile

import (
	"testing"

	"flinklab/lab/internal/testkit"
)

func TestOptionsThatWouldCutAServiceOffAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"flink: {config: {rest.port: 9999}}": "" +
			"rest.port itself: in jobmanager it must be 8081",
		"flink: {config: {rest.bind-port: 8080-8090}}":                       "it must be 8081",
		"flink: {config: {rest.address: localhost}}":                         "in sql-client it must be jobmanager",
		"flink: {config: {jobmanager.rpc.address: localhost}}":               "it must be jobmanager",
		"flink: {config: {security.ssl.rest.enabled: true}}":                 "it must be false",
		"flink: {taskmanagers: 2, config: {taskmanager.host: taskmanager1}}": "in taskmanager2",
		"flink: {containers: {JobManager: {config: {rest.port: 1}}}}":        "in jobmanager",
		"kafka: {config: {listeners: 'PLAINTEXT://:9092'}}":                  "must list HOST://:9094",
		"kafka: {config: {advertised.listeners: 'HOST://mq:9094'}}":          "kafka.hosts",
		"kafka: {config: {controller.quorum.voters: '1@mq:9093'}}":           "1@kafka1:9093",

		"{flink: 1.17, kafka: {version: 1.1, config: {zookeeper.connect: 'zk:2181'}}}": "begin with zookeeper",
	} {
		_, err := loadLab(t, text, Overrides{})
		testkit.Refused(t, err, "lab.yaml:1", want)
	}
}

func TestOwnedOptionsWithValuesThatWorkAreAccepted(t *testing.T) {
	for _, text := range []string{
		"flink: {config: {rest.port: 8081, rest.bind-port: 8081-8090, jobmanager.rpc.address: jobmanager}}",
		"flink: {containers: {taskmanager1: {config: {rest.port: 9999}}}}",
		"flink: {config: {rest.address: localhost}, containers: {sql-client: {config: {rest.address: jobmanager}}}}",
		"kafka: {config: {advertised.listeners: 'CLIENT://mq:9092,HOST://localhost:@HOST_PORT@," +
			"INTERNAL://kafka1:9091'}}",
	} {
		_, err := loadLab(t, text, Overrides{})
		testkit.Must(t, err)
	}
}
