package runner

import "context"

func (r *Attached) acl(ctx context.Context, step *ACLChange) error {
	return r.disturb(ctx, disturbance{signs: aclSigns, work: func() error {
		r.faults.revoked = len(step.Revoke) > 0
		return r.lab.Faults.ChangeACLs(ctx, step.Revoke, step.Grant)
	}})
}
