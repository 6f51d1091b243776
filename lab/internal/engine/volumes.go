package engine

import (
	"context"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/volume"
	"github.com/docker/docker/client"
)

// Volumes are the engine's named volumes.
type Volumes struct{ api *client.Client }

// Volume is one of the engine's named volumes.
type Volume struct {
	Name   string
	Labels map[string]string
}

// List lists the volumes that have all the labels. An empty value matches any.
func (e Volumes) List(ctx context.Context, labels map[string]string) (volumes []Volume, err error) {
	listed, err := e.api.VolumeList(ctx, volume.ListOptions{Filters: labelFilter(labels)})
	for _, v := range listed.Volumes {
		volumes = append(volumes, Volume{v.Name, v.Labels})
	}
	return volumes, failed("list volumes", err)
}

// Remove deletes a volume that no container uses. It is not an error if it is already gone.
func (e Volumes) Remove(ctx context.Context, name string) error {
	if err := e.api.VolumeRemove(ctx, name, false); !errdefs.IsNotFound(err) {
		return failed("remove a volume", err)
	}
	return nil
}
