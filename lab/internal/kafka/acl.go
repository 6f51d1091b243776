package kafka

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/createacls"
	"github.com/segmentio/kafka-go/protocol/deleteacls"
	"github.com/segmentio/kafka-go/protocol/describeacls"

	"flinklab/lab/internal/problem"
)

// prefixACLVersion is the version of the ACL requests that brought prefixes, in Kafka 2.0.
// Later versions add nothing that lab needs.
const prefixACLVersion = 1

const (
	allow        = int8(kafkago.ACLPermissionTypeAllow)
	anyOperation = int8(kafkago.ACLOperationTypeAny)
	allOperation = int8(kafkago.ACLOperationTypeAll)
	prefixed     = int8(kafkago.PatternTypePrefixed)
)

// ACL allows a user some operations on one resource.
type ACL struct {
	User string
	// Kind is topic, group, transactionalId or cluster.
	Kind string
	// Name is a prefix if it ends in *, and * alone is every name. The cluster needs none.
	Name string
	// Operations are Kafka's, in lower case, such as read or describeconfigs. None means all.
	Operations []string
}

// entry is an ACL for one operation, as Kafka keeps it.
type entry = createacls.RequestACLs

// Grant adds ACLs, and returns once every broker applies them.
func (c *Client) Grant(ctx context.Context, acls ...ACL) error {
	return c.changeACLs(ctx, acls, allOperation, true)
}

// Revoke removes ACLs, and returns once no broker applies them.
// An ACL without operations removes all that the user has on its resource.
func (c *Client) Revoke(ctx context.Context, acls ...ACL) error {
	return c.changeACLs(ctx, acls, anyOperation, false)
}

// changeACLs grants or revokes. An ACL that names no operations gets defaultOperation.
func (c *Client) changeACLs(ctx context.Context, acls []ACL, defaultOperation int8, grant bool) error {
	var entries []entry
	for _, acl := range acls {
		more, err := acl.entries(defaultOperation)
		if err != nil {
			return err
		}
		entries = append(entries, more...)
	}
	if len(entries) == 0 {
		return nil
	}
	change := deleteEntries
	if grant {
		change = createEntries
	}
	changed := false
	return retry(ctx, "Kafka to apply the ACLs", func(ctx context.Context) error {
		meta, err := c.describeReady(ctx, []string{})
		if err != nil {
			return err
		}
		for _, address := range meta.addresses {
			err := c.pool.withConnection(ctx, address, func(conn *connection) error {
				if !changed {
					if err := change(conn, entries); err != nil {
						return err
					}
					changed = true
				}
				return checkEntries(conn, entries, grant)
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (acl ACL) entries(defaultOperation int8) ([]entry, error) {
	kinds := map[string]kafkago.ResourceType{
		"topic": kafkago.ResourceTypeTopic, "group": kafkago.ResourceTypeGroup,
		"transactionalId": kafkago.ResourceTypeTransactionalID, "cluster": kafkago.ResourceTypeCluster,
	}
	kind, known := kinds[acl.Kind]
	if !known {
		return nil, problem.Unknown("kind of resource", acl.Kind, slices.Sorted(maps.Keys(kinds)))
	}
	base := entry{
		ResourceType: int8(kind), ResourceName: acl.Name, ResourcePatternType: int8(kafkago.PatternTypeLiteral),
		Principal: "User:" + acl.User, Host: "*", Operation: defaultOperation, PermissionType: allow,
	}
	if kind == kafkago.ResourceTypeCluster {
		base.ResourceName = "kafka-cluster"
	} else if prefix, cut := strings.CutSuffix(acl.Name, "*"); cut && prefix != "" {
		base.ResourceName, base.ResourcePatternType = prefix, prefixed
	}
	if len(acl.Operations) == 0 {
		return []entry{base}, nil
	}
	// In the order of their numbers in Kafka's protocol.
	operations := []string{"all", "read", "write", "create", "delete", "alter", "describe",
		"clusteraction", "describeconfigs", "alterconfigs", "idempotentwrite"}
	var entries []entry
	for _, operation := range acl.Operations {
		index := slices.Index(operations, operation)
		if index < 0 {
			return nil, problem.Unknown("operation", operation, operations)
		}
		base.Operation = allOperation + int8(index)
		entries = append(entries, base)
	}
	return entries, nil
}

func createEntries(conn *connection, entries []entry) error {
	for _, e := range entries {
		if e.ResourcePatternType == prefixed && conn.versions[protocol.CreateAcls] < prefixACLVersion {
			return problem.Input("an ACL on the prefix %s* needs Kafka 2.0 or later", e.ResourceName).
				Try("Name each resource, or use * alone.")
		}
	}
	response, err := roundTrip[*createacls.Response](conn, &createacls.Request{Creations: entries})
	if err != nil {
		return err
	}
	for _, result := range response.Results {
		if err := brokerError(result.ErrorCode, result.ErrorMessage); err != nil {
			return err
		}
	}
	return nil
}

func deleteEntries(conn *connection, entries []entry) error {
	request := &deleteacls.Request{}
	for _, e := range entries {
		request.Filters = append(request.Filters, deleteacls.RequestFilter{
			ResourceTypeFilter:        e.ResourceType,
			ResourceNameFilter:        e.ResourceName,
			ResourcePatternTypeFilter: e.ResourcePatternType,
			PrincipalFilter:           e.Principal,
			Operation:                 e.Operation,
			PermissionType:            allow,
		})
	}
	response, err := roundTrip[*deleteacls.Response](conn, request)
	if err != nil {
		return err
	}
	for _, result := range response.FilterResults {
		if err := brokerError(result.ErrorCode, result.ErrorMessage); err != nil {
			return err
		}
	}
	return nil
}

// checkEntries fails unless this broker has all of the entries (if wanted is true) or none of them (if it is false).
func checkEntries(conn *connection, entries []entry, wanted bool) error {
	for _, e := range entries {
		held, err := heldOperations(conn, e)
		if err != nil {
			return err
		}
		exists := slices.Contains(held, e.Operation) || e.Operation == anyOperation && len(held) > 0
		if exists != wanted {
			return fmt.Errorf("the ACL on %s has not changed yet", e.ResourceName)
		}
		if !wanted && slices.Contains(held, allOperation) {
			const message = "%s may do everything on %s, so one operation cannot be revoked"
			return problem.Input(message, e.Principal, e.ResourceName).
				Try("Grant the operations by name, or revoke them all.")
		}
	}
	return nil
}

func heldOperations(conn *connection, e entry) (held []int8, err error) {
	filter := describeacls.ACLFilter{
		ResourceTypeFilter:        e.ResourceType,
		ResourceNameFilter:        e.ResourceName,
		ResourcePatternTypeFilter: e.ResourcePatternType,
		PrincipalFilter:           e.Principal,
		Operation:                 anyOperation,
		PermissionType:            allow,
	}
	response, err := roundTrip[*describeacls.Response](conn, &describeacls.Request{Filter: filter})
	if err != nil {
		return nil, err
	}
	for _, resource := range response.Resources {
		for _, acl := range resource.ACLs {
			held = append(held, acl.Operation)
		}
	}
	return held, brokerError(response.ErrorCode, response.ErrorMessage)
}
