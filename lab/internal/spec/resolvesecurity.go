package spec

import (
	"cmp"
	"strings"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/versions"
)

const maxPassword = 256

func (d *Document) resolveSecurity(security *Security) {
	d.pick(&security.Protocol, "protocol", enumOf[Security]("protocol"))
	if security.Mechanism != "" {
		d.pick(&security.Mechanism, "mechanism", enumOf[Security]("mechanism"))
		if !security.SASL() {
			d.Report(&security.Mechanism, problem.Input("the protocol %s has no SASL mechanism", security.Protocol).
				Try("Remove the mechanism, or set the protocol to SASL_PLAINTEXT or SASL_SSL."))
		}
	}
	security.Realm = cmp.Or(security.Realm, "LAB.TEST")
	security.ServiceName = cmp.Or(security.ServiceName, "kafka")
	security.User = cmp.Or(security.User, "flink")
	d.Report(&security.Realm, nameRule{what: "a realm", marks: "._-", most: 128}.check(security.Realm))
	d.Report(&security.ServiceName, nameRule{what: "a service name", marks: "._-", most: 64}.check(security.ServiceName))
	d.Report(&security.User, checkUser(security.User))
	if strings.EqualFold(security.ServiceName, "krbtgt") {
		d.Report(&security.ServiceName, problem.Input("krbtgt is the KDC's own service name").Try("Choose another, such as kafka."))
	}
	// The password itself stays out of the message.
	if hasControl(security.Password) || len(security.Password) > maxPassword {
		d.Report(&security.Password, problem.Input("a password must be one line of at most %d bytes, without control characters", maxPassword).
			Try("In YAML's double quotes a backslash starts an escape: use single quotes."))
	}
}

func checkUser(user string) error {
	if strings.EqualFold(user, Admin) || user == "ANONYMOUS" {
		return problem.Input("the user %s is one of the lab's super users", user).Try("Choose another name.")
	}
	if strings.Contains(user, "@") {
		return problem.Input("%q cannot be a user's name", clip(user)).Try("Give the part before the @ as user, and a Kerberos realm as realm.")
	}
	return nameRule{what: "a user's name", marks: "._-", first: "_", most: 64}.check(user)
}

// checkAuthorizer refuses a lab in which ACLs would have no effect.
func (d *Document) checkAuthorizer(lab *Lab) {
	security := &lab.Security
	if !security.Secured() {
		d.Report(&security.ACLs, problem.Input("ACLs need a login, and the protocol PLAINTEXT has none").
			Try("Use another preset, such as sasl-plain, or remove acls."))
	}
	if security.Kerberos() && security.User == security.ServiceName {
		d.Report(&security.ACLs, problem.Input("no ACL would bind the user %s: that is the brokers' own name", security.User).
			Try("Make user differ from serviceName."))
	}
}

func (d *Document) checkACLs(lab Lab, acls []ACL) {
	for i := range acls {
		acl := &acls[i]
		d.oneOf(acl, "an ACL", "topic", "group", "transactionalId", "cluster")
		for _, name := range []*string{&acl.Topic, &acl.Group, &acl.TransactionalID} {
			d.Report(name, checkResource(*name, lab.Kafka.Version))
		}
		for j := range acl.Allow {
			acl.Allow[j] = strings.NewReplacer("_", "", "-", "").Replace(acl.Allow[j])
			d.pick(&acl.Allow[j], "operation", operationsOn(*acl))
		}
	}
}

func checkResource(name, kafkaVersion string) error {
	const prefixesFrom = "2.0"
	prefix, isPrefix := strings.CutSuffix(name, "*")
	if prefix == "" {
		return nil
	}
	if isPrefix && before(kafkaVersion, prefixesFrom) {
		return problem.Input("Kafka %s has no ACLs on a prefix such as %s", kafkaVersion, clip(name)).
			Try("Give the whole name or * alone, or use Kafka %s.", oldestKafka(func(k versions.Kafka) bool { return versions.AtLeast(k.Version, prefixesFrom) }))
	}
	return nameRule{what: "a name in an ACL", marks: "._-:", first: "_", most: 249}.check(prefix)
}

// operationsOn returns the operations that mean something to Kafka on the ACL's kind of resource.
func operationsOn(acl ACL) []string {
	switch {
	case acl.Group != "":
		return []string{"all", "read", "describe", "delete"}
	case acl.TransactionalID != "":
		return []string{"all", "write", "describe"}
	case acl.Cluster:
		return []string{"all", "create", "alter", "describe", "describeconfigs", "alterconfigs", "clusteraction", "idempotentwrite"}
	default:
		return []string{"all", "read", "write", "create", "delete", "alter", "describe", "describeconfigs", "alterconfigs"}
	}
}
