// Package zookeeper declares the ZooKeeper of the Kafka releases that need one.
package zookeeper

import (
	"embed"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/services/kafka"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

//go:embed zookeeper.properties
var files embed.FS

// Declare adds the service, if the lab needs it.
func Declare(lab *model.Lab) {
	if !lab.Kafka.ZooKeeper {
		return
	}
	const config = "zookeeper/zookeeper.properties"
	lab.Services = append(lab.Services, &model.Service{
		Name: spec.ZooKeeper, Kind: model.KindZooKeeper,
		Container:  kafka.Container(lab, spec.ZooKeeper, "zookeeper"),
		ConfigFile: config,
		Stop:       model.StopLast, // the brokers sign off here
		Files: func(f *model.Folder) {
			kafka.AddLaunchers(f, lab)
			f.Add(config, workdir.Editable, f.Read(files, "zookeeper.properties"))
		},
	})
}
