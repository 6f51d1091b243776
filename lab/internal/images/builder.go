package images

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/cache"
	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/images/mirrors"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/templates"
)

// The values of LAB_IMAGES.
const (
	modeAuto  = "auto"
	modePull  = "pull"
	modeBuild = "build"
)

// builder pulls or builds the images that the engine does not have yet.
type builder struct {
	engine *engine.Engine
	cache  *cache.Cache
	// mode and registry are the values of LAB_IMAGES and LAB_REGISTRY.
	mode, registry string

	mutex sync.Mutex
	// used holds the names of the images that a bundle must contain. Parents and download tools are not among them.
	used map[string]bool
}

func newBuilder(e *engine.Engine, c *cache.Cache) (*builder, error) {
	mode := strings.ToLower(cmp.Or(os.Getenv("LAB_IMAGES"), modeAuto))
	modes := []string{modeAuto, modePull, modeBuild}
	if !slices.Contains(modes, mode) {
		return nil, problem.Unknown("value of LAB_IMAGES", mode, modes)
	}
	registry := strings.TrimPrefix(strings.TrimPrefix(os.Getenv("LAB_REGISTRY"), "https://"), "http://")
	registry = strings.TrimRight(registry, "/")
	return &builder{engine: e, cache: c, mode: mode, registry: registry, used: map[string]bool{}}, nil
}

func (b *builder) usedNames() []string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return slices.Sorted(maps.Keys(b.used))
}

// use returns the image of a recipe, and records it as used.
func (b *builder) use(ctx context.Context, r recipe) (Image, error) {
	return b.markUsed(b.image(ctx, r))
}

// markUsed records the image unless there is an error, and returns both unchanged.
func (b *builder) markUsed(image Image, err error) (Image, error) {
	if err == nil {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		b.used[image.Name] = true
	}
	return image, err
}

func (b *builder) find(ctx context.Context, name string) (image Image, ok bool, err error) {
	found, ok, err := b.engine.Images.Find(ctx, name)
	return Image{Name: name, ID: digest(found.Layers...)}, ok, err
}

// findOrCreate returns an image, and calls create first if it is missing. A lock lets only one process create it.
func (b *builder) findOrCreate(ctx context.Context, name string, create func() error) (Image, error) {
	image, ok, err := b.find(ctx, name)
	if ok || err != nil {
		return image, err
	}
	err = b.cache.Locked(ctx, name, func() error {
		// Another process may have created it while this one waited for the lock.
		image, ok, err = b.find(ctx, name)
		if ok || err != nil {
			return err
		}
		if err := create(); err != nil {
			return err
		}
		image, _, err = b.find(ctx, name)
		return err
	})
	return image, err
}

// pullOrBuild calls pull, build, or build after a failed pull, as LAB_IMAGES says.
func (b *builder) pullOrBuild(ctx context.Context, pull, build func() error) error {
	if b.mode == modeBuild {
		return build()
	}
	err := pull()
	if err == nil || ctx.Err() != nil {
		return err
	}
	if b.mode == modePull {
		const advice = "Set LAB_REGISTRY to a mirror that has it, or LAB_IMAGES=build to build from released packages."
		return withAdvice(err, advice)
	}
	progress.Notice(ctx, "Building from released packages instead, because lab %v", err)
	return build()
}

// pullOfficial fetches one of Docker's official images and gives it a name of lab's.
func (b *builder) pullOfficial(ctx context.Context, official, name, arch string) error {
	if b.registry != "" {
		official = b.registry + "/library/" + official
	}
	return progress.Phase(ctx, "Pull "+official, func() error {
		// Pulls for two processors write to the same official name, so they must not overlap.
		return b.cache.Locked(ctx, "pull "+official, func() error {
			if err := b.engine.Images.Pull(ctx, official, arch); err != nil {
				return err
			}
			// If a mirror has the image only for another processor, the engine warns but does not fail.
			pulled, _, err := b.engine.Images.Find(ctx, official)
			if err == nil && pulled.Arch != "" && pulled.Arch != arch {
				return problem.Env("cannot pull %s for %s: the registry has it for %s", official, arch, pulled.Arch)
			}
			return b.engine.Images.Tag(ctx, official, name)
		})
	})
}

// image returns the image of a recipe, and makes it first if it is missing.
func (b *builder) image(ctx context.Context, r recipe) (Image, error) {
	return b.findOrCreate(ctx, r.name(), func() error {
		if r.parent != nil {
			return b.cache.Scratch(func(dir string) error { return b.build(ctx, r, dir) })
		}
		return b.pullOrBuild(ctx,
			func() error { return b.pullOfficial(ctx, "debian:"+r.tag+"-slim", r.name(), r.arch) },
			func() error { return b.bootstrap(ctx, r) })
	})
}

func (b *builder) build(ctx context.Context, r recipe, dir string) error {
	scripts, err := fs.Sub(templates.FS, "images")
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, scripts); err != nil {
		return err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error { _, err := b.image(groupCtx, *r.parent); return err })
	if r.prepare != nil {
		group.Go(func() error { return r.prepare(groupCtx, dir) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	job := engine.Job{
		Image:  r.parent.name(),
		Args:   append([]string{"bash", "/recipe/" + r.script[0]}, r.script[1:]...),
		Env:    []string{"LANG=C.UTF-8"},
		Mounts: []engine.Mount{{Source: dir, Target: "/recipe", ReadOnly: true}},
	}
	return progress.Phase(ctx, fmt.Sprintf("Build the image %s:%s", r.repository, r.tag), func() error {
		return b.withHostSettings(ctx, job, r.release(), func(job engine.Job) error {
			labels := map[string]string{"lab.image": r.repository}
			return withAdvice(b.engine.Build(ctx, job, r.name(), labels), networkAdvice)
		})
	})
}

// withHostSettings calls run with a job that downloads, after adding the host's mirror, proxy and certificate
// settings to it. If the job uses apt, release names the Debian release of its image.
func (b *builder) withHostSettings(
	ctx context.Context, job engine.Job, release string, run func(engine.Job) error,
) error {
	settings, err := mirrors.Read(ctx, release)
	if err != nil {
		return err
	}
	if settings.NeedHostNetwork() {
		job.Network = "host"
	}
	return b.cache.Scratch(func(dir string) error {
		if err := writeFiles(dir, settings); err != nil {
			return err
		}
		job.Mounts = append(slices.Clone(job.Mounts), engine.Mount{Source: dir, Target: "/settings", ReadOnly: true})
		return withoutLogins(run(job))
	})
}
