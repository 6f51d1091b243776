// Package spec reads, defaults and validates the files that users write.
package spec

// Lab is a lab file. Presets are files of the same form.
type Lab struct {
	Version  int      `yaml:"version,omitempty"`
	Preset   string   `yaml:"preset,omitempty"`
	Flink    Flink    `yaml:"flink,omitempty"`
	Kafka    Kafka    `yaml:"kafka,omitempty"`
	Security Security `yaml:"security,omitempty"`
	Network  Network  `yaml:"network,omitempty"`
}

// Flink describes the Flink cluster.
type Flink struct {
	Version      string `yaml:"version,omitempty"`
	Image        string `yaml:"image,omitempty"`
	Taskmanagers int    `yaml:"taskmanagers,omitempty"`
	Slots        int    `yaml:"slots,omitempty"`
	Connector    string `yaml:"connector,omitempty"`
	// Jars are paths or Maven coordinates. Loading makes the paths absolute.
	Jars   []string          `yaml:"jars,omitempty"`
	Config map[string]string `yaml:"config,omitempty"`
	// Containers holds what only one container gets, by service name.
	Containers map[string]Container `yaml:"containers,omitempty"`
}

// Container is what one Flink container gets on top of the others.
type Container struct {
	Jars   []string          `yaml:"jars,omitempty"`
	Config map[string]string `yaml:"config,omitempty"`
}

// The values of Flink.Connector.
const (
	ConnectorSQL  = "sql"
	ConnectorThin = "thin"
	ConnectorNone = "none"
)

// Kafka describes the Kafka cluster.
type Kafka struct {
	Version string `yaml:"version,omitempty"`
	Brokers int    `yaml:"brokers,omitempty"`
	// Hosts are further names for the brokers. Loading makes each a lower-case host:port.
	Hosts  []string          `yaml:"hosts,omitempty"`
	Topics []Topic           `yaml:"topics,omitempty"`
	Config map[string]string `yaml:"config,omitempty"`
}

// Topic is a topic that exists once the lab is up. A bare name stands for one partition.
type Topic struct {
	Name       string            `yaml:"name"`
	Partitions int               `yaml:"partitions,omitempty"`
	Config     map[string]string `yaml:"config,omitempty"`
}

// Security says how clients log in to Kafka and what they may do.
type Security struct {
	// Protocol is Kafka's security.protocol: PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL.
	// SSL alone means that clients log in with a certificate.
	Protocol string `yaml:"protocol,omitempty"`
	// Mechanism is PLAIN, SCRAM-SHA-256, SCRAM-SHA-512 or GSSAPI, and empty without SASL.
	Mechanism   string `yaml:"mechanism,omitempty"`
	Realm       string `yaml:"realm,omitempty"`
	ServiceName string `yaml:"serviceName,omitempty"`
	User        string `yaml:"user,omitempty"`
	// Password is generated for each lab unless it is given.
	Password string `yaml:"password,omitempty"`
	// ACLs, unless nil, turns Kafka's authorizer on: User may do only what is listed.
	ACLs *[]ACL `yaml:"acls,omitempty"`
}

// ACL allows the lab's user some operations on one resource. A name that ends
// in * is a prefix, and * alone is every name.
type ACL struct {
	Topic           string `yaml:"topic,omitempty"`
	Group           string `yaml:"group,omitempty"`
	TransactionalID string `yaml:"transactionalId,omitempty"`
	Cluster         bool   `yaml:"cluster,omitempty"`
	// Allow holds Kafka's operations in lower case, such as read and write. Empty means all.
	Allow []string `yaml:"allow,omitempty"`
}

// Network says what the lab's containers can reach.
type Network struct {
	// Outside lets them reach hosts outside the lab, a production broker included.
	Outside bool `yaml:"outside,omitempty"`
}
