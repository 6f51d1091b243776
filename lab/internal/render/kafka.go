package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"flinklab/lab/internal/quote"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
	"flinklab/lab/internal/workdir"
)

// broker is what the template of server.properties sees.
type broker struct {
	Lab
	Service string
	NodeID  int
}

// listener is a broker's port for clients.
type listener struct {
	Name                 string
	Port                 int
	Host, AdvertisedPort string
}

func (l Lab) brokers() []broker {
	var brokers []broker
	for i, service := range l.Spec.Brokers() {
		brokers = append(brokers, broker{l, service, i + 1})
	}
	return brokers
}

func (f *folder) addKafka() {
	logging := "log4j.properties"
	if versions.AtLeast(f.Kafka.Version, "4.0") {
		logging = "log4j2.properties"
	}
	for _, broker := range f.brokers() {
		name := f.ConfigFile(broker.Service)
		config, err := SetOptions(name, f.expand("kafka/server.properties.tmpl", broker), Set(f.Spec.Kafka.Config))
		f.check(err)
		f.add(name, workdir.Editable, config)
		f.add(broker.Service+"/"+logging, workdir.Editable, f.expand("kafka/"+logging+".tmpl", f.Lab))
		if f.Spec.Security.TLS() {
			f.add(broker.Service+"/keystore.p12", workdir.Editable, f.Secrets.Certificates.Broker.KeyStore)
			f.add(broker.Service+"/truststore.p12", workdir.Editable, f.Secrets.Certificates.TrustStore)
		}
	}
	if f.Kafka.ZooKeeper {
		f.add("zookeeper/zookeeper.properties", workdir.Editable, f.read("kafka/zookeeper.properties"))
		f.add("zookeeper/"+logging, workdir.Editable, f.expand("kafka/"+logging+".tmpl", f.Lab))
	}
}

// Listeners lists the broker's ports for clients. Every broker has every
// listener, or a client of that listener would not see the whole cluster.
func (b broker) Listeners() []listener {
	listeners := []listener{
		{"CLIENT", clientPort, b.Service, strconv.Itoa(clientPort)},
		{"HOST", hostPort, "localhost", "@HOST_PORT@"},
	}
	for i, host := range b.Hosts() {
		named := listener{fmt.Sprint("NAME", i+1), host.ListenerPort, b.Service, strconv.Itoa(host.ListenerPort)}
		if host.Broker == b.Service {
			named.Host, named.AdvertisedPort = host.Name, host.Port
		}
		listeners = append(listeners, named)
	}
	return listeners
}

func (b broker) answersTo(name string) bool {
	return slices.ContainsFunc(b.Listeners(), func(l listener) bool { return l.Host == name })
}

// Replicas is the replication factor of topics that name none.
func (b broker) Replicas() int { return min(b.Spec.Kafka.Brokers, maxReplicas) }

// controllers is odd, because a quorum of two survives no more than one.
func (b broker) controllers() int {
	if b.Spec.Kafka.Brokers < maxReplicas {
		return 1
	}
	return maxReplicas
}

// IsController reports whether the broker is one of the KRaft quorum.
func (b broker) IsController() bool { return !b.Kafka.ZooKeeper && b.NodeID <= b.controllers() }

// Voters is controller.quorum.voters.
func (b broker) Voters() string {
	var voters []string
	for _, voter := range b.brokers()[:b.controllers()] {
		voters = append(voters, fmt.Sprintf("%d@%s:9093", voter.NodeID, voter.Service))
	}
	return strings.Join(voters, ",")
}

// InternalProtocol is how brokers and controllers talk to each other.
func (b broker) InternalProtocol() string {
	if b.Spec.Security.Secured() {
		return "SASL_PLAINTEXT"
	}
	return "PLAINTEXT"
}

// InternalLogin is the JAAS entry of the listeners that only brokers use.
func (b broker) InternalLogin() string {
	return jaas(plainModule, "username", spec.Admin, "password", b.Secrets.Broker, "user_"+spec.Admin, b.Secrets.Broker)
}

// AdminLogin is the JAAS entry through which lab gets in to store the first SCRAM password.
func (b broker) AdminLogin() string { return jaas(plainModule, "user_"+spec.Admin, b.Secrets.Admin) }

// ListenerLogin is the JAAS entry of a listener for clients.
func (b broker) ListenerLogin(l listener) string {
	security := b.Spec.Security
	switch {
	case security.Kerberos():
		// A listener only accepts logins, so it needs no ticket and can start before the KDC.
		return keytabLogin("/etc/kafka/"+l.Host+".keytab", security.ServiceName+"/"+l.Host+"@"+security.Realm, "isInitiator", "false")
	case security.SCRAM():
		return jaas(scramModule)
	}
	// Kafka reads a quoted key too, and a user's name may hold what a bare one may not.
	return jaas(plainModule, quote.JAAS("user_"+security.User), b.Password(), "user_"+spec.Admin, b.Secrets.Admin)
}
