package runner

import (
	"context"

	"flinklab/lab/internal/spec"
)

func (r *Attached) acl(ctx context.Context, step *spec.ACLChange) error {
	return r.disturb(ctx, disturbance{signs: aclSigns, work: func() error {
		r.faults.revoked = len(step.Revoke) > 0
		if err := r.lab.Revoke(ctx, step.Revoke...); err != nil {
			return err
		}
		return r.lab.Grant(ctx, step.Grant...)
	}})
}
