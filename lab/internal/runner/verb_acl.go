package runner

import (
	"context"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/spec"
)

// ACLChange revokes and then grants permissions of the lab's user.
type ACLChange struct {
	Grant  []spec.ACL `yaml:"grant,omitempty"`
	Revoke []spec.ACL `yaml:"revoke,omitempty"`
}

// Help describes each key.
func (ACLChange) Help() map[string]string {
	return map[string]string{
		"grant":  "Permissions to add.",
		"revoke": "Permissions to take away.",
	}
}

func (a *ACLChange) check(c *stepChecker) {
	if len(a.Grant)+len(a.Revoke) == 0 {
		c.Report(a, problem.Input("acl needs grant or revoke"))
	}
	if c.lab.Security.ACLs == nil {
		c.Report(a, problem.Input("this lab has no authorizer, so ACLs would change nothing").
			Try("Give the lab security.acls. An empty list turns the authorizer on and allows nothing."))
	}
	labfile.CheckACLs(c.Document, c.lab, a.Grant)
	labfile.CheckACLs(c.Document, c.lab, a.Revoke)
}

func (*ACLChange) subject() string { return "" }

func (*ACLChange) traits() traits { return traits{alters: true} }

func (*ACLChange) inputs() inputs { return inputs{} }

func (a *ACLChange) run(ctx context.Context, r *Attached) error {
	return r.injector.disrupt(ctx, disruption{causes: aclCauses, work: func() error {
		r.faults.revoked = len(a.Revoke) > 0
		return r.lab.Faults.ChangeACLs(ctx, a.Revoke, a.Grant)
	}})
}
