// Package spec reads, defaults and validates the files that users write.
package spec

// Lab is a lab file. Presets are files of the same form.
type Lab struct {
	Version  int      `yaml:"version,omitempty" json:"version,omitempty" doc:"The file format, which is 1."`
	Preset   string   `yaml:"preset,omitempty" json:"preset,omitempty" spec:"short" doc:"The security mode to start from: see lab list presets."`
	Flink    Flink    `yaml:"flink,omitempty" json:"flink,omitzero" doc:"The Flink cluster."`
	Kafka    Kafka    `yaml:"kafka,omitempty" json:"kafka,omitzero" doc:"The Kafka cluster."`
	Security Security `yaml:"security,omitempty" json:"security,omitzero" doc:"How clients log in to Kafka, and what they may do."`
	Network  Network  `yaml:"network,omitempty" json:"network,omitzero" doc:"What the containers can reach."`
}

// Flink describes the Flink cluster.
type Flink struct {
	Version      string `yaml:"version,omitempty" json:"version,omitempty" spec:"short" doc:"See lab list versions. 1.20 means its newest patch."`
	Image        string `yaml:"image,omitempty" json:"image,omitempty" doc:"Your own image of that version, with /opt/flink, java and a shell."`
	Taskmanagers int    `yaml:"taskmanagers,omitempty" json:"taskmanagers,omitempty" doc:"How many taskmanagers. Default 1."`
	Slots        int    `yaml:"slots,omitempty" json:"slots,omitempty" doc:"How many slots each taskmanager has. Default 32."`
	Connector    string `yaml:"connector,omitempty" json:"connector,omitempty" enum:"sql,thin,none" doc:"The Kafka connector in lib/. Default sql, the shaded jar."`
	// Jars are paths or Maven coordinates. Loading makes the paths absolute.
	Jars   []string          `yaml:"jars,omitempty" json:"jars,omitempty" doc:"Jars for every lib/, as paths or Maven coordinates."`
	Config map[string]string `yaml:"config,omitempty" json:"config,omitempty" doc:"Flink options, as dotted keys."`
	// Containers holds what only one container gets, by service name.
	Containers map[string]Container `yaml:"containers,omitempty" json:"containers,omitempty" doc:"What only one container gets, by service name."`
}

// Container is what one Flink container gets on top of the others.
type Container struct {
	Jars   []string          `yaml:"jars,omitempty" json:"jars,omitempty" doc:"Jars for its lib/, as paths or Maven coordinates."`
	Config map[string]string `yaml:"config,omitempty" json:"config,omitempty" doc:"Flink options, as dotted keys."`
}

// The values of Flink.Connector.
const (
	ConnectorSQL  = "sql"
	ConnectorThin = "thin"
	ConnectorNone = "none"
)

// Kafka describes the Kafka cluster.
type Kafka struct {
	Version string `yaml:"version,omitempty" json:"version,omitempty" spec:"short" doc:"See lab list versions. 3.9 means its newest patch."`
	Brokers int    `yaml:"brokers,omitempty" json:"brokers,omitempty" doc:"How many brokers. Default 1."`
	// Hosts are further names for the brokers. Loading makes each a lower-case host:port.
	Hosts  []string          `yaml:"hosts,omitempty" json:"hosts,omitempty" doc:"Further names for the brokers inside the lab, as host:port."`
	Topics []Topic           `yaml:"topics,omitempty" json:"topics,omitempty" doc:"Topics that exist once the lab is up."`
	Config map[string]string `yaml:"config,omitempty" json:"config,omitempty" doc:"Broker options."`
}

// Topic is a topic that exists once the lab is up. A bare name stands for one partition.
type Topic struct {
	Name       string            `yaml:"name" json:"name" spec:"short,required" doc:"The name of the topic."`
	Partitions int               `yaml:"partitions,omitempty" json:"partitions,omitempty" doc:"How many partitions. Default 1."`
	Config     map[string]string `yaml:"config,omitempty" json:"config,omitempty" doc:"Topic options, such as cleanup.policy."`
}

// Security says how clients log in to Kafka and what they may do.
type Security struct {
	// Protocol is Kafka's security.protocol: PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL.
	// SSL alone means that clients log in with a certificate.
	Protocol string `yaml:"protocol,omitempty" json:"protocol,omitempty" enum:"PLAINTEXT,SSL,SASL_PLAINTEXT,SASL_SSL" doc:"Replaces the protocol of the preset."`
	// Mechanism is PLAIN, SCRAM-SHA-256, SCRAM-SHA-512 or GSSAPI, and empty without SASL.
	Mechanism   string `yaml:"mechanism,omitempty" json:"mechanism,omitempty" enum:"GSSAPI,PLAIN,SCRAM-SHA-256,SCRAM-SHA-512" doc:"Replaces the SASL mechanism of the preset."`
	Realm       string `yaml:"realm,omitempty" json:"realm,omitempty" doc:"The Kerberos realm. Default LAB.TEST."`
	ServiceName string `yaml:"serviceName,omitempty" json:"serviceName,omitempty" doc:"The Kerberos service name of the brokers. Default kafka."`
	User        string `yaml:"user,omitempty" json:"user,omitempty" doc:"The user that Flink logs in as. Default flink."`
	// Password is generated for each lab unless it is given.
	Password string `yaml:"password,omitempty" json:"password,omitempty" doc:"The password of the user. Generated unless given."`
	// ACLs, unless nil, turns Kafka's authorizer on: User may do only what is listed.
	ACLs *[]ACL `yaml:"acls,omitempty" json:"acls,omitempty" doc:"Turns the authorizer on: the user may do only what is listed."`
}

// ACL allows the lab's user some operations on one resource. A name that ends
// in * is a prefix, and * alone is every name.
type ACL struct {
	Topic           string `yaml:"topic,omitempty" json:"topic,omitempty" doc:"A topic. A name that ends in * is a prefix."`
	Group           string `yaml:"group,omitempty" json:"group,omitempty" doc:"A consumer group. A name that ends in * is a prefix."`
	TransactionalID string `yaml:"transactionalId,omitempty" json:"transactionalId,omitempty" doc:"A transactional id. A name that ends in * is a prefix."`
	Cluster         bool   `yaml:"cluster,omitempty" json:"cluster,omitempty" doc:"The cluster itself."`
	// Allow holds Kafka's operations in lower case, such as read and write. Empty means all.
	Allow []string `yaml:"allow,omitempty" json:"allow,omitempty" doc:"Operations, such as read, write and describe. Default all."`
}

// Network says what the lab's containers can reach.
type Network struct {
	// Outside lets them reach hosts outside the lab, a production broker included.
	Outside bool `yaml:"outside,omitempty" json:"outside,omitempty" doc:"Lets them reach hosts outside the lab, a production broker included."`
}
