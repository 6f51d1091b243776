package spec

import (
	"fmt"
	"strings"
)

// The services that a lab has at most one of.
const (
	Jobmanager = "jobmanager"
	SQLClient  = "sql-client"
	KDC        = "kdc"
	ZooKeeper  = "zookeeper"
	// Ports forwards the lab's ports to the host, so that no other service needs a route out.
	Ports = "ports"
	// Router is the way out of a lab with network.outside.
	Router = "router"
)

// Admin is the super user that lab itself logs in as.
const Admin = "lab-admin"

// Taskmanagers returns the taskmanagers' service names.
func (l Lab) Taskmanagers() []string { return numbered("taskmanager", l.Flink.Taskmanagers) }

// FlinkServices returns the names of the services that have a copy of /opt/flink.
func (l Lab) FlinkServices() []string {
	return append(append([]string{Jobmanager}, l.Taskmanagers()...), SQLClient)
}

// Brokers returns the brokers' service names.
func (l Lab) Brokers() []string { return numbered("kafka", l.Kafka.Brokers) }

// Secured reports whether clients must log in.
func (s Security) Secured() bool { return s.Protocol != "PLAINTEXT" }

// SASL reports whether clients log in through a SASL mechanism.
func (s Security) SASL() bool { return strings.HasPrefix(s.Protocol, "SASL_") }

// TLS reports whether client connections are encrypted.
func (s Security) TLS() bool { return strings.HasSuffix(s.Protocol, "SSL") }

// MutualTLS reports whether clients log in with a certificate.
func (s Security) MutualTLS() bool { return s.Protocol == "SSL" }

// Kerberos reports whether clients log in through GSSAPI.
func (s Security) Kerberos() bool { return s.Mechanism == "GSSAPI" }

// SCRAM reports whether clients log in through one of the SCRAM mechanisms.
func (s Security) SCRAM() bool { return strings.HasPrefix(s.Mechanism, "SCRAM-") }

func numbered(prefix string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint(prefix, i+1)
	}
	return names
}
