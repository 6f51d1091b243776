package kafka

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/optionfile"
	"flinklab/lab/internal/quote"
	"flinklab/lab/internal/services/kdc"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

// broker is what the template of server.properties sees.
type broker struct {
	*model.Lab
	Service string
	NodeID  int
}

// listener is a broker's port for clients.
type listener struct {
	Name                 string
	Port                 int
	Host, AdvertisedPort string
}

func brokers(lab *model.Lab) (all []broker) {
	for i, service := range lab.Spec.Brokers() {
		all = append(all, broker{lab, service, i + 1})
	}
	return all
}

func (b broker) configFile() string { return b.Service + "/server.properties" }

// keytabs asks for a principal under each name that the broker answers to.
func (b broker) keytabs() (keytabs []model.Keytab) {
	if !b.Spec.Security.Kerberos() {
		return nil
	}
	for _, l := range b.Listeners() {
		keytab := model.Keytab{
			Principal: b.Spec.Security.ServiceName + "/" + l.Host, Password: b.Secrets.Broker,
			File: b.Service + "/" + l.Host + ".keytab",
		}
		if !slices.Contains(keytabs, keytab) {
			keytabs = append(keytabs, keytab)
		}
	}
	return keytabs
}

func (b broker) addFiles(f *model.Folder) {
	AddLaunchers(f, b.Lab)
	config := f.Template(files, "server.properties.tmpl", b)
	config, err := optionfile.Change(b.configFile(), config, optionfile.Set(b.Spec.Kafka.Config))
	f.Check(err)
	f.Add(b.configFile(), workdir.Editable, config)
	if b.Spec.Security.Kerberos() {
		f.Add(b.Service+"/krb5.conf", workdir.Editable, kdc.ClientConfig(f, b.Lab))
	}
	if b.Spec.Security.TLS() {
		f.Add(b.Service+"/keystore.p12", workdir.Editable, b.Secrets.Certificates.Broker.KeyStore)
		f.Add(b.Service+"/truststore.p12", workdir.Editable, b.Secrets.Certificates.TrustStore)
	}
	if b.NodeID == 1 {
		clients{b.Lab}.addFiles(f)
	}
}

// Listeners lists the broker's ports for clients. Every broker has every
// listener, or a client of that listener would not see the whole cluster.
func (b broker) Listeners() []listener {
	listeners := []listener{
		{"CLIENT", clientPort, b.Service, strconv.Itoa(clientPort)},
		{"HOST", hostPort, "localhost", "@HOST_PORT@"},
	}
	for i, alias := range Aliases(b.Spec) {
		named := listener{fmt.Sprint("NAME", i+1), alias.ListenerPort, b.Service, strconv.Itoa(alias.ListenerPort)}
		if alias.Broker == b.Service {
			named.Host, named.AdvertisedPort = alias.Name, alias.Port
		}
		listeners = append(listeners, named)
	}
	return listeners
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
	for _, voter := range brokers(b.Lab)[:b.controllers()] {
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
	password := b.Secrets.Broker
	return jaas(plainModule, "username", spec.Admin, "password", password, "user_"+spec.Admin, password)
}

// AdminLogin is the JAAS entry through which lab gets in to store the first SCRAM password.
func (b broker) AdminLogin() string { return jaas(plainModule, "user_"+spec.Admin, b.Secrets.Admin) }

// ListenerLogin is the JAAS entry of a listener for clients.
func (b broker) ListenerLogin(l listener) string {
	security := b.Spec.Security
	switch {
	case security.Kerberos():
		// A listener only accepts logins, so it needs no ticket and can start before the KDC.
		principal := security.ServiceName + "/" + l.Host + "@" + security.Realm
		return keytabLogin("/etc/kafka/"+l.Host+".keytab", principal, "isInitiator", "false")
	case security.SCRAM():
		return jaas(scramModule)
	}
	// Kafka reads a quoted key too, and a user's name may hold what a bare one may not.
	return jaas(plainModule, quote.JAAS("user_"+security.User), b.Password(), "user_"+spec.Admin, b.Secrets.Admin)
}
