package engine

import (
	"context"

	"github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/client"
	"golang.org/x/sync/errgroup"
)

// Networks are the engine's networks.
type Networks struct{ api *client.Client }

// Network is one of the engine's networks.
type Network struct {
	ID, Name string
	Labels   map[string]string
}

// List lists the networks that have all the labels. An empty value matches any.
func (e Networks) List(ctx context.Context, labels map[string]string) ([]Network, error) {
	listed, err := e.api.NetworkList(ctx, network.ListOptions{Filters: labelFilter(labels)})
	if err != nil {
		return nil, failed("list networks", err)
	}
	networks := make([]Network, len(listed))
	for i, n := range listed {
		networks[i] = Network{ID: n.ID, Name: n.Name, Labels: n.Labels}
	}
	return networks, nil
}

// Remove removes a network. It is not an error if it is already gone.
func (e Networks) Remove(ctx context.Context, id string) error {
	if err := e.api.NetworkRemove(ctx, id); !errdefs.IsNotFound(err) {
		return failed("remove a network", err)
	}
	return nil
}

// RemoveAll removes the networks that have all the labels. With no labels, it removes nothing.
func (e Networks) RemoveAll(ctx context.Context, labels map[string]string) error {
	if len(labels) == 0 {
		return nil
	}
	networks, err := e.List(ctx, labels)
	if err != nil {
		return err
	}
	var group errgroup.Group
	for _, n := range networks {
		group.Go(func() error { return e.Remove(ctx, n.ID) })
	}
	return group.Wait()
}

// Disconnect takes a container off a network.
func (e Networks) Disconnect(ctx context.Context, id, networkName string) error {
	return failed("disconnect a container", e.api.NetworkDisconnect(ctx, networkName, id, true))
}

// Reconnect puts a container on a network, where it answers to the aliases.
func (e Networks) Reconnect(ctx context.Context, id, networkName string, aliases []string) error {
	settings := &network.EndpointSettings{Aliases: aliases}
	return failed("reconnect a container", e.api.NetworkConnect(ctx, networkName, id, settings))
}
