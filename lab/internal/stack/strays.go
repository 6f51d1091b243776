package stack

import (
	"context"
	"errors"
	"slices"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/workdir"
)

// Stray is a lab that has containers or networks, but whose folder is gone or cannot be read.
type Stray struct {
	Name string
	// HasContainers is false if only networks are left.
	HasContainers bool
	host          *Host
}

// Strays returns this LAB_HOME's stray labs, by name.
func (h *Host) Strays(ctx context.Context) (strays []Stray, err error) {
	started, err := h.namesOfContainers(ctx)
	if err != nil {
		return nil, err
	}
	networks, err := h.Engine.Networks.List(ctx, map[string]string{HomeLabel: h.Home, NameLabel: ""})
	names := slices.Clone(started)
	for _, network := range networks {
		names = append(names, network.Labels[NameLabel])
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if _, err := h.load(name); err != nil {
			strays = append(strays, Stray{name, slices.Contains(started, name), h})
		}
	}
	return strays, err
}

// Down removes the containers and networks. It touches nothing that is left of the folder.
func (s Stray) Down(ctx context.Context) error {
	folder, err := workdir.Named(s.host.Home, s.Name)
	if err != nil {
		return err
	}
	unlock, err := folder.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := s.host.load(s.Name); err == nil {
		return nil // another command has made the lab again meanwhile
	}
	labels := map[string]string{HomeLabel: s.host.Home, NameLabel: s.Name}
	return progress.Phase(ctx, "Take down "+s.Name+", whose folder is gone or damaged", func() error {
		containers, err := s.host.Engine.Containers(ctx, labels)
		if err != nil {
			return err
		}
		err = inParallel(containers, func(c engine.Container) error { return s.host.Engine.Remove(ctx, c.ID) })
		return errors.Join(err, s.host.Engine.Networks.RemoveAll(ctx, labels))
	})
}
