package stack

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"flinklab/lab/internal/credentials"
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
)

// Kafka returns a new client that logs in as lab's super user. The caller closes it.
func (l *Lab) Kafka() (*kafka.Client, error) {
	security, secrets := l.Spec.Security, l.layout.Secrets
	config := kafka.Config{Bootstrap: strings.Split(l.Bootstrap(), ","), Mechanism: security.Mechanism, User: spec.Admin, Password: secrets.Admin}
	var err error
	if security.TLS() {
		if config.TLS, err = secrets.Certificates.AdminTLS(); err != nil {
			return nil, err
		}
	}
	switch {
	case security.SCRAM():
		config.Mechanism = "PLAIN" // No one has a SCRAM password until this client has stored it.
	case security.Kerberos():
		config.Kerberos = &kafka.Kerberos{Realm: security.Realm, ServiceName: security.ServiceName, KDC: fmt.Sprint("127.0.0.1:", l.layout.Ports[spec.KDC])}
		if config.Kerberos.Keytab, err = credentials.Keytab(spec.Admin, security.Realm, secrets.Admin); err != nil {
			return nil, err
		}
	}
	return kafka.Connect(config)
}

// WithKafka lends a client. If Kafka has exited it says why at once, where the client would wait for its return.
func (l *Lab) WithKafka(ctx context.Context, use func(*kafka.Client) error) error {
	if err := l.kafkaAlive(ctx); err != nil {
		return err
	}
	client, err := l.Kafka()
	if err != nil {
		return err
	}
	defer client.Close()
	return use(client)
}

// needsProvisioning reports whether the settings ask for something that only a running Kafka can store.
func (l *Lab) needsProvisioning() bool {
	return l.Spec.Security.SCRAM() || len(l.Spec.Kafka.Topics) > 0 || len(l.acls()) > 0
}

// provision stores the lab file's SCRAM password, ACLs and topics, and withdraws the ACLs that it had before.
func (l *Lab) provision(ctx context.Context, client *kafka.Client, before *Lab) error {
	security := l.Spec.Security
	if security.SCRAM() {
		if err := client.SetSCRAM(ctx, security.Mechanism, security.User, l.layout.Password()); err != nil {
			return err
		}
	}
	if security.ACLs != nil {
		if before != nil && !reflect.DeepEqual(before.acls(), l.acls()) {
			if err := client.Revoke(ctx, before.acls()...); err != nil {
				return err
			}
		}
		if err := client.Grant(ctx, l.acls()...); err != nil {
			return err
		}
	}
	return EnsureTopics(ctx, client, l.Spec.Kafka.Topics)
}

// EnsureTopics creates those of a lab file's topics that are missing.
func EnsureTopics(ctx context.Context, client *kafka.Client, wanted []spec.Topic) error {
	if len(wanted) == 0 {
		return nil
	}
	topics := make([]kafka.Topic, len(wanted))
	for i, topic := range wanted {
		topics[i] = kafka.Topic{Name: topic.Name, Partitions: topic.Partitions, Config: topic.Config}
	}
	return client.EnsureTopics(ctx, topics...)
}

// Grant allows the lab's user more.
func (l *Lab) Grant(ctx context.Context, acls ...spec.ACL) error {
	return l.changeACLs(ctx, acls, (*kafka.Client).Grant)
}

// Revoke takes back what Grant or the lab file allowed.
func (l *Lab) Revoke(ctx context.Context, acls ...spec.ACL) error {
	return l.changeACLs(ctx, acls, (*kafka.Client).Revoke)
}

func (l *Lab) changeACLs(ctx context.Context, acls []spec.ACL, change func(*kafka.Client, context.Context, ...kafka.ACL) error) error {
	if len(acls) == 0 {
		return nil
	}
	if l.Spec.Security.ACLs == nil {
		return problem.Input("the lab %s does not check ACLs", l.Name).Try("Add security.acls to its lab file; an empty list allows nothing.")
	}
	return l.WithKafka(ctx, func(client *kafka.Client) error { return change(client, ctx, l.forUser(acls)...) })
}

func (l *Lab) acls() []kafka.ACL {
	if l.Spec.Security.ACLs == nil {
		return nil
	}
	return l.forUser(*l.Spec.Security.ACLs)
}

func (l *Lab) forUser(acls []spec.ACL) []kafka.ACL {
	user := l.Spec.Security.User
	if l.Spec.Security.MutualTLS() {
		user = "CN=" + user
	}
	bound := make([]kafka.ACL, len(acls))
	for i, acl := range acls {
		bound[i] = kafka.ACL{User: user, Name: acl.Topic + acl.Group + acl.TransactionalID, Operations: slices.Clone(acl.Allow)}
		switch {
		case acl.Topic != "":
			bound[i].Kind = "topic"
		case acl.Group != "":
			bound[i].Kind = "group"
		case acl.TransactionalID != "":
			bound[i].Kind = "transactionalId"
		default:
			bound[i].Kind = "cluster"
		}
	}
	return bound
}
