package engine

import (
	"context"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/volume"
)

// Volume is one of the engine's named volumes.
type Volume struct {
	Name   string
	Labels map[string]string
}

// Volumes lists the volumes that have all the labels. An empty value matches any.
func (e *Engine) Volumes(ctx context.Context, labels map[string]string) (volumes []Volume, err error) {
	listed, err := e.api.VolumeList(ctx, volume.ListOptions{Filters: labelFilter(labels)})
	for _, v := range listed.Volumes {
		volumes = append(volumes, Volume{v.Name, v.Labels})
	}
	return volumes, failed("list volumes", err)
}

// RemoveVolume deletes a volume that no container uses. It is not an error if it is already gone.
func (e *Engine) RemoveVolume(ctx context.Context, name string) error {
	if err := e.api.VolumeRemove(ctx, name, false); !errdefs.IsNotFound(err) {
		return failed("remove a volume", err)
	}
	return nil
}
