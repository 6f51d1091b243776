package doctor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/images"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workdir"
)

// lockLimit is how long a lab's lock is tried before the lab counts as busy.
const lockLimit = 200 * time.Millisecond

// The reasons that several kinds of leftover share.
const (
	folderIsGone   = "its lab's folder is gone"
	wasInterrupted = "its download or build was interrupted"
)

// PruneOptions says how far Prune goes.
type PruneOptions struct {
	DryRun bool
	// Images and Cache also remove what was fetched, which the next lab fetches again.
	Images, Cache bool
}

// Leftover is something that Prune removes.
type Leftover struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	Why  string `json:"why"`
}

type pruner struct {
	*stack.Host
	dryRun  bool
	removed []Leftover
	err     error
}

// Prune removes what interrupted commands and deleted folders left of this LAB_HOME's labs,
// and returns it. It goes on past a failure, to remove as much as it can.
func Prune(ctx context.Context, host *stack.Host, options PruneOptions) ([]Leftover, error) {
	p := &pruner{Host: host, dryRun: options.DryRun, removed: []Leftover{}}
	steps := []func(context.Context) error{
		p.temporaryLabs, p.labContainers, p.labNetworks, p.labVolumes, p.oneOffContainers, p.scratchFolders,
	}
	if options.Images {
		steps = append(steps, p.images)
	}
	if options.Cache {
		steps = append(steps, p.cacheContents)
	}
	for _, step := range steps {
		err := step(ctx)
		p.err = errors.Join(p.err, err)
	}
	return p.removed, p.err
}

func (p *pruner) remove(leftover Leftover, remove func() error) {
	var err error
	if !p.dryRun {
		err = remove()
	}
	if err == nil {
		p.removed = append(p.removed, leftover)
	} else if !errors.Is(err, engine.ErrInUse) {
		p.err = errors.Join(p.err, err)
	}
}

func (p *pruner) temporaryLabs(ctx context.Context) error {
	labs, err := p.List(ctx)
	for _, lab := range labs {
		if lab.Abandoned() {
			purge := func() error { return lab.Purge(progress.Silent(ctx)) }
			p.remove(Leftover{"lab", lab.Name, "temporary, and its command has died"}, purge)
		}
	}
	return err
}

func (p *pruner) labContainers(ctx context.Context) error {
	containers, err := p.Engine.Containers(ctx, map[string]string{stack.HomeLabel: p.Home})
	for _, c := range containers {
		if p.isGone(ctx, c.Labels[stack.NameLabel]) {
			p.remove(Leftover{"container", c.Name, folderIsGone}, func() error { return p.Engine.Remove(ctx, c.ID) })
		}
	}
	return err
}

func (p *pruner) isGone(ctx context.Context, name string) bool {
	_, err := p.Find(ctx, name)
	return name != "" && errors.Is(err, stack.ErrNoLab)
}

func (p *pruner) labNetworks(ctx context.Context) error {
	networks, err := p.Engine.Networks.List(ctx, map[string]string{stack.HomeLabel: p.Home})
	for _, n := range networks {
		name := n.Labels[stack.NameLabel]
		remove := func() error { return p.Engine.Networks.Remove(ctx, n.ID) }
		if p.isGone(ctx, name) {
			p.remove(Leftover{"network", n.Name, folderIsGone}, remove)
			continue
		}
		p.ifDown(ctx, name, func() { p.remove(Leftover{"network", n.Name, "its lab is down"}, remove) })
	}
	return err
}

// labVolumes deletes data, so it looks again while it holds the lab's lock: `lab up` may be making the folder.
func (p *pruner) labVolumes(ctx context.Context) error {
	volumes, err := p.Engine.Volumes.List(ctx, map[string]string{stack.HomeLabel: p.Home})
	for _, v := range volumes {
		name := v.Labels[stack.NameLabel]
		if !folderIsMissing(p.Home, name) {
			continue
		}
		p.ifNotBusy(ctx, name, func() {
			if folderIsMissing(p.Home, name) {
				remove := func() error { return p.Engine.Volumes.Remove(ctx, v.Name) }
				p.remove(Leftover{"volume", v.Name, folderIsGone}, remove)
			}
		})
	}
	return err
}

// folderIsMissing is stricter than isGone: a folder that is only damaged may be repaired, and then needs its data.
func folderIsMissing(home, name string) bool {
	folder, err := workdir.Named(home, name)
	if err != nil {
		return false
	}
	_, err = os.Lstat(string(folder))
	return errors.Is(err, fs.ErrNotExist)
}

// ifDown runs work if a lab has no containers. It holds the lab's lock, since a lab on its way up has none either.
func (p *pruner) ifDown(ctx context.Context, name string, work func()) {
	p.ifNotBusy(ctx, name, func() {
		containers, err := p.Engine.Containers(ctx, map[string]string{stack.HomeLabel: p.Home, stack.NameLabel: name})
		if err == nil && len(containers) == 0 {
			work()
		}
	})
}

// ifNotBusy runs work with a lab's lock, unless another command holds that lock.
func (p *pruner) ifNotBusy(ctx context.Context, name string, work func()) {
	folder, err := workdir.Named(p.Home, name)
	if err != nil {
		return
	}
	briefly, cancel := context.WithTimeout(progress.Silent(ctx), lockLimit)
	defer cancel()
	unlock, err := folder.Lock(briefly)
	if err != nil {
		return
	}
	defer unlock()
	work()
}

func (p *pruner) oneOffContainers(ctx context.Context) error {
	containers, err := p.Engine.AbandonedJobs(ctx)
	for _, c := range containers {
		p.remove(Leftover{"container", c.Name, wasInterrupted}, func() error { return p.Engine.Remove(ctx, c.ID) })
	}
	return err
}

func (p *pruner) scratchFolders(context.Context) error {
	return p.folders(p.Cache.Abandoned, wasInterrupted)
}

func (p *pruner) cacheContents(context.Context) error { return p.folders(p.Cache.Contents, "--cache") }

func (p *pruner) folders(list func() ([]string, error), why string) error {
	folders, err := list()
	for _, dir := range folders {
		p.remove(Leftover{"folder", dir, why}, func() error { return p.Cache.Remove(dir) })
	}
	return err
}

// images keeps each image that a container uses, even another user's container.
func (p *pruner) images(ctx context.Context) error {
	containers, err := p.Engine.Containers(ctx, nil)
	if err != nil {
		return err
	}
	names, err := images.All(ctx, p.Engine)
	for _, name := range names {
		if !slices.ContainsFunc(containers, func(c engine.Container) bool { return c.Image == name }) {
			p.remove(Leftover{"image", name, "--images"}, func() error { return p.Engine.Images.Remove(ctx, name) })
		}
	}
	return err
}
