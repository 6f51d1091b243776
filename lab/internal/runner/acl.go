package runner

import (
	"context"

	"flinklab/lab/internal/spec"
)

func (r *Attached) acl(ctx context.Context, step *spec.ACLChange) error {
	if err := r.lab.Revoke(ctx, step.Revoke...); err != nil {
		return err
	}
	return r.lab.Grant(ctx, step.Grant...)
}
