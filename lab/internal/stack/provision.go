package stack

import (
	"context"
	"reflect"
	"slices"

	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/spec"
)

// needsProvisioning reports whether the settings ask for something that only a running Kafka can store.
func needsProvisioning(settings spec.Lab) bool {
	return settings.Security.SCRAM() || len(settings.Kafka.Topics) > 0 || len(aclsOf(settings)) > 0
}

// provision stores the lab file's SCRAM password, ACLs and topics, and withdraws the ACLs that it had before.
func provision(ctx context.Context, client *kafka.Client, lab, before *Lab) error {
	security := lab.Spec.Security
	if security.SCRAM() {
		if err := client.SetSCRAM(ctx, security.Mechanism, security.User, lab.Model.Password()); err != nil {
			return err
		}
	}
	if security.ACLs != nil {
		if before != nil && !reflect.DeepEqual(aclsOf(before.Spec), aclsOf(lab.Spec)) {
			if err := client.Revoke(ctx, aclsOf(before.Spec)...); err != nil {
				return err
			}
		}
		if err := client.Grant(ctx, aclsOf(lab.Spec)...); err != nil {
			return err
		}
	}
	return EnsureTopics(ctx, client, lab.Spec.Kafka.Topics)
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

func aclsOf(settings spec.Lab) []kafka.ACL {
	if settings.Security.ACLs == nil {
		return nil
	}
	return forUser(settings.Security, *settings.Security.ACLs)
}

func forUser(security spec.Security, acls []spec.ACL) []kafka.ACL {
	user := security.User
	if security.MutualTLS() {
		user = "CN=" + user
	}
	bound := make([]kafka.ACL, len(acls))
	for i, acl := range acls {
		name := acl.Topic + acl.Group + acl.TransactionalID
		bound[i] = kafka.ACL{User: user, Name: name, Operations: slices.Clone(acl.Allow)}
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
