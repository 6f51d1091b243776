package labfile

import (
	"cmp"
	"strings"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
	"flinklab/lab/internal/yamldoc"
)

const maxPassword = 256

func (d checker) resolveSecurity(security *spec.Security) {
	d.Pick(&security.Protocol, "protocol", yamldoc.EnumOf[spec.Security]("protocol"))
	if security.Mechanism != "" {
		d.Pick(&security.Mechanism, "mechanism", yamldoc.EnumOf[spec.Security]("mechanism"))
		if !security.SASL() {
			d.Report(&security.Mechanism, problem.Input("the protocol %s has no SASL mechanism", security.Protocol).
				Try("Remove the mechanism, or set the protocol to SASL_PLAINTEXT or SASL_SSL."))
		}
	}
	security.Realm = cmp.Or(security.Realm, "LAB.TEST")
	security.ServiceName = cmp.Or(security.ServiceName, "kafka")
	security.User = cmp.Or(security.User, "flink")
	d.Report(&security.Realm, spec.NameRule{What: "a realm", Marks: "._-", Most: 128}.Check(security.Realm))
	serviceRule := spec.NameRule{What: "a service name", Marks: "._-", Most: 64}
	d.Report(&security.ServiceName, serviceRule.Check(security.ServiceName))
	d.Report(&security.User, checkUser(security.User))
	if strings.EqualFold(security.ServiceName, "krbtgt") {
		d.Report(&security.ServiceName, problem.Input("krbtgt is the KDC's own service name").
			Try("Choose another, such as kafka."))
	}
	d.Report(&security.Password, checkPassword(security.Password))
}

// checkPassword keeps the password itself out of its message.
func checkPassword(password string) error {
	if spec.HasControl(password) || len(password) > maxPassword {
		return problem.Input("a password must be one line of at most %d bytes, without control characters",
			maxPassword).
			Try("In YAML's double quotes a backslash starts an escape: use single quotes.")
	}
	return nil
}

func checkUser(user string) error {
	if strings.EqualFold(user, spec.Admin) || user == "ANONYMOUS" {
		return problem.Input("the user %s is one of the lab's super users", user).Try("Choose another name.")
	}
	if strings.Contains(user, "@") {
		return problem.Input("%q cannot be a user's name", yamldoc.Clip(user)).
			Try("Give the part before the @ as user, and a Kerberos realm as realm.")
	}
	return spec.NameRule{What: "a user's name", Marks: "._-", First: "_", Most: 64}.Check(user)
}

// checkAuthorizer refuses a lab in which ACLs would have no effect.
func (d checker) checkAuthorizer(lab *spec.Lab) {
	security := &lab.Security
	if !security.Secured() {
		d.Report(&security.ACLs, problem.Input("ACLs need a login, and the protocol PLAINTEXT has none").
			Try("Use another preset, such as sasl-plain, or remove acls."))
	}
	if security.Kerberos() && security.User == security.ServiceName {
		d.Report(&security.ACLs, problem.Input("no ACL would bind the user %s: that is the brokers' own name",
			security.User).
			Try("Make user differ from serviceName."))
	}
}

func (d checker) checkACLs(lab spec.Lab, acls []spec.ACL) {
	for i := range acls {
		acl := &acls[i]
		d.OneOf(acl, "an ACL", "topic", "group", "transactionalId", "cluster")
		for _, name := range []*string{&acl.Topic, &acl.Group, &acl.TransactionalID} {
			d.Report(name, checkResource(*name, lab.Kafka.Version))
		}
		for j := range acl.Allow {
			acl.Allow[j] = strings.NewReplacer("_", "", "-", "").Replace(acl.Allow[j])
			d.Pick(&acl.Allow[j], "operation", operationsOn(*acl))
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
		hasPrefixes := func(k versions.Kafka) bool { return versions.AtLeast(k.Version, prefixesFrom) }
		return problem.Input("Kafka %s has no ACLs on a prefix such as %s", kafkaVersion, yamldoc.Clip(name)).
			Try("Give the whole name or * alone, or use Kafka %s.", oldestKafka(hasPrefixes))
	}
	return spec.NameRule{What: "a name in an ACL", Marks: "._-:", First: "_", Most: 249}.Check(prefix)
}

// operationsOn returns the operations that mean something to Kafka on the ACL's kind of resource.
func operationsOn(acl spec.ACL) []string {
	switch {
	case acl.Group != "":
		return []string{"all", "read", "describe", "delete"}
	case acl.TransactionalID != "":
		return []string{"all", "write", "describe"}
	case acl.Cluster:
		return []string{
			"all", "create", "alter", "describe", "describeconfigs", "alterconfigs", "clusteraction", "idempotentwrite",
		}
	default:
		return []string{
			"all", "read", "write", "create", "delete", "alter", "describe", "describeconfigs", "alterconfigs",
		}
	}
}
