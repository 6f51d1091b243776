package stack

import (
	"context"
	"errors"
	"path/filepath"

	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

// Render writes a lab into dir, for plain `docker compose up` to run without lab.
func (h *Host) Render(ctx context.Context, dir string, settings spec.Lab, options UpOptions) (*Lab, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	parts, err := h.fetch(ctx, settings, options.mode())
	if err != nil {
		return nil, err
	}
	lab, before, err := h.draft(workdir.NameFrom(filepath.Base(dir)), workdir.Dir(dir), parts, false)
	if err != nil {
		return nil, err
	}
	lab.layout.Home = ""
	if err := lab.write(ctx, parts.sources, before); err != nil || !lab.needsProvisioning() {
		return lab, err
	}
	// Only a running Kafka can store topics, ACLs and SCRAM passwords. They then stay in the folder.
	err = lab.start(ctx, parts.sources, before)
	return lab, errors.Join(err, lab.dismantle(context.WithoutCancel(ctx), true))
}
