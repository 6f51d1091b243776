package model

import "slices"

// The kinds of service that every lab is made of. A shipped server's kind is its type, such as postgres.
const (
	KindFlink     = "flink"
	KindKafka     = "kafka"
	KindZooKeeper = "zookeeper"
	KindKDC       = "kdc"
	KindForwarder = "forwarder"
	// KindOwn is a server that the lab file describes.
	KindOwn = "own"
)

// Service is one container of a lab, with all that lab must know about it.
type Service struct {
	Name, Kind, Version string
	// Comment stands above the service in the compose file.
	Comment   string
	Container Container
	// Ports are published on the host's loopback address.
	Ports []int

	// Files adds the service's files to the lab's folder. Ports, certificates and Sources are known by then.
	Files func(*Folder)
	// ConfigFile is the one of those files that holds the service's options, if any.
	ConfigFile string
	// Notices holds what to tell the user when files change in a lab that exists, by the start of their names.
	Notices map[string]string
	// Lib holds the jars to add to a Flink service's lib/, as paths or Maven coordinates.
	Lib []string

	// After names the services that must be ready before this one starts. "kafka" and "flink" stand for several.
	After []string
	// Once says that the container does a task and exits.
	Once  bool
	Ready Probe
	Stop  StopMode
	// OutageErrors are texts in the errors that a job gets while the service is down.
	OutageErrors []string

	Needs  Needs
	Offers Offers
}

// IsServer reports whether the lab file lists the service under services.
func (s *Service) IsServer() bool { return s.Container.ImageUser }

// WaitsFor reports whether the other service must be ready before this one starts.
func (s *Service) WaitsFor(other *Service) bool {
	wholeCluster := other.Kind == KindKafka || other.Kind == KindFlink
	return slices.Contains(s.After, other.Name) || wholeCluster && slices.Contains(s.After, other.Kind)
}

// Shell is the shell that the service's image can be expected to have.
func (s *Service) Shell() string {
	if s.Container.Image.Name != "" {
		return "sh"
	}
	return "bash"
}

// Probe says how to tell that a service works. The zero value takes it for granted.
type Probe struct {
	// Protocol is one that lab speaks itself, from the host.
	Protocol Protocol
	// Command is run in the service, and must succeed.
	Command []string
	// Port must accept a connection inside the lab.
	Port int
}

// Protocol is an API that lab has a client for.
type Protocol string

// The protocols. Kafka and Flink are ready when all their nodes have joined.
const (
	Gateway Protocol = "the SQL gateway"
	Kafka   Protocol = "Kafka"
	Flink   Protocol = "Flink"
)

// StopMode says how a service is ended.
type StopMode int

const (
	// StopAnyhow is for a service that keeps nothing. It is asked to stop before a restart, and killed by `lab down`.
	StopAnyhow StopMode = iota
	// StopKill is for a service that would delete something if it were given time.
	StopKill
	// StopGently is for a service with data. It is always asked to stop.
	StopGently
	// StopLast is StopGently, after all the others.
	StopLast
)

// Needs is what a service asks of the rest of the lab.
type Needs struct {
	// Keytabs come from the KDC, which a lab has only if some service asks for one.
	Keytabs []Keytab
	// Certificate holds the host names for a certificate from the lab's authority.
	Certificate []string
	// FlinkJars go in each lib/ of Flink, as paths or Maven coordinates. Checksums holds the SHA-256 of some.
	FlinkJars []string
	Checksums map[string]string
	// FlinkConfig goes in Flink's configuration, below the lab file's own.
	FlinkConfig map[string]string
	// FlinkSecrets returns files for /opt/flink/secrets, by name.
	FlinkSecrets func() map[string][]byte
}

// Keytab is a principal's key in a file of the lab's folder.
type Keytab struct{ Principal, Password, File string }

// Offers is what a service gives to users and to other services.
type Offers struct {
	// Name is what they call it. The brokers together are "kafka".
	Name string
	// Table holds the options that ${Name} stands for in SQL.
	Table []Option
	// Values are what ${Name.key} stands for in another service's settings.
	Values map[string]string
	// Secrets are masked wherever they appear.
	Secrets []string
	// Forms maps each argument of `lab connect` to the file that it prints.
	Forms map[string]string
	// HostEnv returns the service's part of `lab connect env`.
	HostEnv func() []Option
	// SQL and Query are the commands behind the verbs of those names, if the service is a database.
	SQL, Query []string
}

// Option is a key with its value.
type Option struct{ Key, Value string }
