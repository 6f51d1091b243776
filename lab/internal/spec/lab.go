// Package spec holds the settings of a lab, as a lab file gives them. Package labfile loads and checks them.
package spec

import "encoding/json"

// Lab is a lab file. Presets are files of the same form.
// A lab's folder saves it as JSON under the fields' own names, so a field must keep its name.
type Lab struct {
	Version  int      `yaml:"version,omitempty"`
	Preset   string   `yaml:"preset,omitempty" spec:"short"`
	Flink    Flink    `yaml:"flink,omitempty"`
	Kafka    Kafka    `yaml:"kafka,omitempty"`
	Security Security `yaml:"security,omitempty"`
	Network  Network  `yaml:"network,omitempty"`
	// Services holds the servers that run beside Flink and Kafka, by name.
	Services map[string]*Service `yaml:"services,omitempty"`
}

// Help describes each key.
func (Lab) Help() map[string]string {
	return map[string]string{
		"version":  "The file format, which is 1.",
		"preset":   "The lab file to start from: see lab list presets.",
		"flink":    "The Flink cluster.",
		"kafka":    "The Kafka cluster.",
		"security": "How clients log in to Kafka, and what they may do.",
		"network":  "What the containers can reach.",
		"services": "Further servers, by name: see lab list services, or describe your own.",
	}
}

// Flink describes the Flink cluster.
type Flink struct {
	Version      string `yaml:"version,omitempty" spec:"short"`
	Image        string `yaml:"image,omitempty"`
	Taskmanagers int    `yaml:"taskmanagers,omitempty"`
	Slots        int    `yaml:"slots,omitempty"`
	Connector    string `yaml:"connector,omitempty" enum:"sql,thin,none"`
	// Jars are paths or Maven coordinates. Loading makes the paths absolute.
	Jars   []string          `yaml:"jars,omitempty"`
	Config map[string]string `yaml:"config,omitempty"`
	// Containers holds what only one container gets, by service name.
	Containers map[string]Container `yaml:"containers,omitempty"`
}

// Help describes each key.
func (Flink) Help() map[string]string {
	return map[string]string{
		"version":      "See lab list versions. 1.20 means its newest patch.",
		"image":        "Your own image of that version, with /opt/flink, java and bash.",
		"taskmanagers": "How many taskmanagers. Default 1.",
		"slots":        "How many slots each taskmanager has. Default 32.",
		"connector":    "The Kafka connector in lib/. Default sql, the shaded jar.",
		"jars":         "Jars for every lib/, as paths or Maven coordinates.",
		"config":       "Flink options, as dotted keys.",
		"containers":   "What only one container gets, by service name.",
	}
}

// Container is what one Flink container gets on top of the others.
type Container struct {
	Jars   []string          `yaml:"jars,omitempty"`
	Config map[string]string `yaml:"config,omitempty"`
}

// Help describes each key.
func (Container) Help() map[string]string {
	return map[string]string{
		"jars":   "Jars for its lib/, as paths or Maven coordinates.",
		"config": "Flink options, as dotted keys.",
	}
}

// The values of Flink.Connector.
const (
	ConnectorSQL  = "sql"
	ConnectorThin = "thin"
	ConnectorNone = "none"
)

// Kafka describes the Kafka cluster.
type Kafka struct {
	Version string `yaml:"version,omitempty" spec:"short"`
	Brokers int    `yaml:"brokers,omitempty"`
	// Hosts are further names for the brokers. Loading makes each a lower-case host:port.
	Hosts  []string          `yaml:"hosts,omitempty"`
	Topics []Topic           `yaml:"topics,omitempty"`
	Config map[string]string `yaml:"config,omitempty"`
}

// Help describes each key.
func (Kafka) Help() map[string]string {
	return map[string]string{
		"version": "See lab list versions. 3.9 means its newest patch.",
		"brokers": "How many brokers. Default 1.",
		"hosts":   "Further names for the brokers inside the lab, as host:port.",
		"topics":  "Topics that exist once the lab is up.",
		"config":  "Broker options.",
	}
}

// Topic is a topic that exists once the lab is up. A bare name stands for one partition.
type Topic struct {
	Name       string            `yaml:"name" spec:"short,required"`
	Partitions int               `yaml:"partitions,omitempty"`
	Config     map[string]string `yaml:"config,omitempty"`
}

// Help describes each key.
func (Topic) Help() map[string]string {
	return map[string]string{
		"name":       "The name of the topic.",
		"partitions": "How many partitions. Default 1.",
		"config":     "Topic options, such as cleanup.policy.",
	}
}

// Security says how clients log in to Kafka and what they may do.
type Security struct {
	// Protocol is Kafka's security.protocol: PLAINTEXT, SSL, SASL_PLAINTEXT or SASL_SSL.
	// SSL alone means that clients log in with a certificate.
	Protocol string `yaml:"protocol,omitempty" enum:"PLAINTEXT,SSL,SASL_PLAINTEXT,SASL_SSL"`
	// Mechanism is PLAIN, SCRAM-SHA-256, SCRAM-SHA-512 or GSSAPI, and empty without SASL.
	Mechanism   string `yaml:"mechanism,omitempty" enum:"GSSAPI,PLAIN,SCRAM-SHA-256,SCRAM-SHA-512"`
	Realm       string `yaml:"realm,omitempty"`
	ServiceName string `yaml:"serviceName,omitempty"`
	User        string `yaml:"user,omitempty"`
	// Password is generated for each lab unless it is given.
	Password string `yaml:"password,omitempty" spec:"secret"`
	// ACLs, unless nil, turns Kafka's authorizer on: User may do only what is listed.
	ACLs *[]ACL `yaml:"acls,omitempty"`
}

// Help describes each key.
func (Security) Help() map[string]string {
	return map[string]string{
		"protocol":    "Replaces the protocol of the preset.",
		"mechanism":   "Replaces the SASL mechanism of the preset.",
		"realm":       "The Kerberos realm. Default LAB.TEST.",
		"serviceName": "The Kerberos service name of the brokers. Default kafka.",
		"user":        "The user that Flink logs in as. Default flink.",
		"password":    "The password of the user. Generated unless given.",
		"acls":        "Turns the authorizer on: the user may do only what is listed.",
	}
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

// Help describes each key.
func (ACL) Help() map[string]string {
	return map[string]string{
		"topic":           "A topic. A name that ends in * is a prefix.",
		"group":           "A consumer group. A name that ends in * is a prefix.",
		"transactionalId": "A transactional id. A name that ends in * is a prefix.",
		"cluster":         "The cluster itself.",
		"allow":           "Operations, such as read, write and describe. Default all.",
	}
}

// Network says what the lab's containers can reach.
type Network struct {
	// Outside lets them reach hosts outside the lab, a production broker included.
	Outside bool `yaml:"outside,omitempty"`
}

// Help describes each key.
func (Network) Help() map[string]string {
	return map[string]string{
		"outside": "Lets them reach hosts outside the lab, a production broker included.",
	}
}

// Clone returns a copy that shares no memory with the lab.
func (l Lab) Clone() Lab { return clone(l) }

func clone[T any](settings T) (copied T) {
	saved, _ := json.Marshal(settings) // settings hold only plain values
	_ = json.Unmarshal(saved, &copied)
	return copied
}
