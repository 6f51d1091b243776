// Package render turns a lab's settings into the files of its folder.
package render

import (
	"fmt"
	"net"
	"slices"
	"strings"

	"flinklab/lab/internal/credentials"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
	"flinklab/lab/internal/workdir"
)

// Mode is how a lab's JVMs are started.
type Mode string

// The modes. Training is Tuned without archives, noting which classes to put in them.
const (
	Tuned    Mode = "tuned"
	Stock    Mode = "stock"
	Training Mode = "training"
)

// Lab is all that decides the text of a lab's files.
type Lab struct {
	Name string
	// Home is the LAB_HOME that manages the lab, or empty if none does.
	Home    string
	Dir     workdir.Dir
	Spec    spec.Lab
	Flink   versions.Flink
	Kafka   versions.Kafka
	Mode    Mode
	Secrets credentials.Secrets
	// Ports holds the host's port for each service in Published.
	Ports map[string]int
	// User is the uid:gid that the containers run as.
	User   string
	Images Images
}

// Images names a lab's images.
type Images struct{ Flink, Kafka, Services, Proxy string }

// Published is a service's port that is passed on to the host.
type Published struct {
	Service string
	Port    int
	// Forwarded is the port that stands for it in the ports service.
	Forwarded int
}

// Host is a further name for a broker. It has a container of its own, so that
// several names can have one port, and a listener of its own, because a
// listener answers for only one Kerberos principal.
type Host struct {
	Service, Name, Port string
	Broker              string
	ListenerPort        int
}

const (
	clientPort    = 9092
	hostPort      = 9094
	firstNamePort = 9101
	firstForward  = 10001
	maxReplicas   = 3
)

// Published lists the ports that the host can reach.
func (l Lab) Published() []Published {
	ports := []Published{{Service: spec.Jobmanager, Port: 8081}, {Service: spec.SQLClient, Port: 8083}}
	for _, broker := range l.Spec.Brokers() {
		ports = append(ports, Published{Service: broker, Port: hostPort})
	}
	if l.Spec.Security.Kerberos() {
		ports = append(ports, Published{Service: spec.KDC, Port: 88})
	}
	for i := range ports {
		ports[i].Forwarded = firstForward + i
	}
	return ports
}

// Hosts deals the names in kafka.hosts out to the brokers.
func (l Lab) Hosts() []Host {
	brokers := l.Spec.Brokers()
	hosts := make([]Host, len(l.Spec.Kafka.Hosts))
	for i, address := range l.Spec.Kafka.Hosts {
		name, port, _ := net.SplitHostPort(address)
		hosts[i] = Host{fmt.Sprint("host", i+1), name, port, brokers[i%len(brokers)], firstNamePort + i}
	}
	return hosts
}

// BrokerNames lists every name that a client may know a broker by.
func (l Lab) BrokerNames() []string {
	names := append(l.Spec.Brokers(), "localhost")
	for _, host := range l.Hosts() {
		if !slices.Contains(names, host.Name) {
			names = append(names, host.Name)
		}
	}
	return names
}

// Services lists the lab's services.
func (l Lab) Services() []string {
	services := append(l.Spec.FlinkServices(), l.Spec.Brokers()...)
	if l.Kafka.ZooKeeper {
		services = append(services, spec.ZooKeeper)
	}
	if l.Spec.Security.Kerberos() {
		services = append(services, spec.KDC)
	}
	for _, host := range l.Hosts() {
		services = append(services, host.Service)
	}
	if l.Spec.Network.Outside && l.Secrets.Token != "" { // a lab of format 1 has neither token nor router
		services = append(services, spec.Router)
	}
	return append(services, spec.Ports)
}

// DataDir is the folder that a service has as /data, or empty if it has none.
// A cluster cannot read the data of one with another version or size, so each
// keeps its own and none is lost.
func (l Lab) DataDir(service string) string {
	switch {
	case slices.Contains(l.Spec.FlinkServices(), service):
		return "data/flink"
	case service == spec.KDC:
		return "data/kdc-" + l.Spec.Security.Realm
	case service == spec.ZooKeeper || slices.Contains(l.Spec.Brokers(), service):
		return fmt.Sprintf("data/kafka-%s-x%d/%s", l.Kafka.Version, l.Spec.Kafka.Brokers, service)
	}
	return ""
}

// Password is the user's password.
func (l Lab) Password() string {
	if l.Spec.Security.Password != "" {
		return l.Spec.Security.Password
	}
	return l.Secrets.User
}

// URL is where the host reaches a service that speaks HTTP.
func (l Lab) URL(service string) string { return fmt.Sprint("http://127.0.0.1:", l.Ports[service]) }

// LoginURL opens Flink's web UI logged in.
func (l Lab) LoginURL() string {
	if l.Secrets.Token == "" {
		return l.URL(spec.Jobmanager)
	}
	return l.URL(spec.Jobmanager) + "/?token=" + l.Secrets.Token
}

// HostBootstrap is bootstrap.servers for clients on the host. They must dial
// localhost by name, because that is in the brokers' principal and certificate.
func (l Lab) HostBootstrap() string {
	return l.bootstrap(func(broker string) string { return fmt.Sprint("localhost:", l.Ports[broker]) })
}

func (l Lab) bootstrap(address func(broker string) string) string {
	addresses := l.Spec.Brokers()
	for i, broker := range addresses {
		addresses[i] = address(broker)
	}
	return strings.Join(addresses, ",")
}
