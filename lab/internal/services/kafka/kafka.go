// Package kafka declares the brokers, and the settings that clients need to reach them.
package kafka

import (
	"embed"
	"fmt"
	"net"
	"slices"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/services/jvm"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
	"flinklab/lab/internal/workdir"
)

//go:embed *.sh *.tmpl
var files embed.FS

// Outputs are patterns for what the brokers and ZooKeeper write to a lab's folder.
var Outputs = []string{"data/kafka-*"}

const (
	clientPort     = 9092
	hostPort       = 9094
	firstAliasPort = 9101
	maxReplicas    = 3
)

// Declare adds the brokers. The first one speaks for the cluster.
func Declare(lab *model.Lab) {
	for _, b := range brokers(lab) {
		service := &model.Service{
			Name: b.Service, Kind: model.KindKafka, Version: lab.Kafka.Version, Ports: []int{hostPort},
			Container:  Container(lab, b.Service, "broker"),
			ConfigFile: b.configFile(),
			Stop:       model.StopGently, // a broker that signs off spares its next start a wait
			Files:      b.addFiles,
			Needs:      model.Needs{Keytabs: b.keytabs()},
		}
		service.Container.PortEnv = map[string]string{"LAB_HOST_PORT": b.Service}
		if b.NodeID == 1 {
			service.Ready = model.Probe{Protocol: model.Kafka}
			service.Offers = clients{lab}.offers()
			service.Needs.FlinkSecrets = clients{lab}.stores
		}
		lab.Services = append(lab.Services, service)
	}
}

// Container runs a broker or ZooKeeper from Kafka's image.
func Container(lab *model.Lab, service, role string) model.Container {
	return model.Container{
		Image: model.Image{Builtin: model.KafkaImage}, Hostname: service,
		Entrypoint: []string{"bash", "/lab/kafka.sh"}, Command: []string{role},
		Mounts: []model.Mount{model.Launchers, {Source: service, Target: "/etc/kafka"}},
		// A cluster cannot read the data of one with another version or size, so each keeps its own.
		DataDir: fmt.Sprintf("data/kafka-%s-x%d/%s", lab.Kafka.Version, lab.Spec.Kafka.Brokers, service),
	}
}

// AddLaunchers adds what such a container starts from: the scripts, and its settings for logging.
func AddLaunchers(f *model.Folder, lab *model.Lab) {
	jvm.AddLaunchers(f)
	f.AddLaunchers(files, lab, "kafka.sh")
	logging := "log4j.properties"
	if versions.AtLeast(lab.Kafka.Version, "4.0") {
		logging = "log4j2.properties"
	}
	f.Add(f.Service+"/"+logging, workdir.Editable, f.Template(files, logging+".tmpl", lab))
}

// Alias is a further name for a broker, from kafka.hosts. It has a container of its own, so that several names
// can use one port. It has a listener of its own, because a listener answers for only one Kerberos principal.
type Alias struct {
	Service, Name, Port string
	Broker              string
	ListenerPort        int
}

// Aliases gives the names in kafka.hosts to the brokers, one after another.
func Aliases(settings spec.Lab) (aliases []Alias) {
	brokers := settings.Brokers()
	for i, address := range settings.Kafka.Hosts {
		name, port, _ := net.SplitHostPort(address)
		aliases = append(aliases, Alias{
			Service: fmt.Sprint("host", i+1), Name: name, Port: port,
			Broker: brokers[i%len(brokers)], ListenerPort: firstAliasPort + i,
		})
	}
	return aliases
}

// HostNames lists every name that a client may know a broker by.
func HostNames(settings spec.Lab) []string {
	names := append(settings.Brokers(), "localhost")
	for _, alias := range Aliases(settings) {
		if !slices.Contains(names, alias.Name) {
			names = append(names, alias.Name)
		}
	}
	return names
}
