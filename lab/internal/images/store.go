// Package images gets what labs are made from: container images, /opt/flink, jars and
// built jobs. Each is made once, from a registry or from released packages, and then cached.
package images

import (
	"cmp"
	"context"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"flinklab/lab/internal/cache"
	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
)

// prefix starts the name of every image that lab makes. Its host keeps a missing one from being sought in a public registry.
const prefix = "localhost/lab/"

// The values of LAB_IMAGES.
const (
	modeAuto  = "auto"
	modePull  = "pull"
	modeBuild = "build"
)

// Image is an image that the engine holds.
type Image struct {
	Name string
	// ID is a digest of its content, the same in every engine that holds it.
	ID string
}

// Store is safe for concurrent use, and answers in milliseconds for what it already has.
type Store struct {
	engine   *engine.Engine
	cache    *cache.Cache
	mode     string
	registry string
	arch     string

	mutex sync.Mutex
	used  map[string]bool
	// pinned holds the checksums that Pin has added.
	pinned map[string]string
}

// New returns a Store for this machine's processor, set by LAB_IMAGES and LAB_REGISTRY.
func New(e *engine.Engine, c *cache.Cache) (*Store, error) { return NewFor(e, c, runtime.GOARCH) }

// NewFor returns a Store of images for a processor, named as Go names it.
func NewFor(e *engine.Engine, c *cache.Cache, arch string) (*Store, error) {
	mode := strings.ToLower(cmp.Or(os.Getenv("LAB_IMAGES"), modeAuto))
	if modes := []string{modeAuto, modePull, modeBuild}; !slices.Contains(modes, mode) {
		return nil, problem.Unknown("value of LAB_IMAGES", mode, modes)
	}
	registry := strings.TrimPrefix(strings.TrimPrefix(os.Getenv("LAB_REGISTRY"), "https://"), "http://")
	return &Store{
		engine: e, cache: c, mode: mode, registry: strings.TrimRight(registry, "/"), arch: arch,
		used: map[string]bool{}, pinned: map[string]string{},
	}, nil
}

// All returns the names of lab's images in an engine.
func All(ctx context.Context, e *engine.Engine) ([]string, error) { return e.ImageNames(ctx, prefix) }

// Used returns the names of the images that this Store has handed out.
func (s *Store) Used() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Sorted(maps.Keys(s.used))
}

func (s *Store) markUsed(image Image, err error) (Image, error) {
	if err == nil {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.used[image.Name] = true
	}
	return image, err
}

func (s *Store) find(ctx context.Context, name string) (image Image, ok bool, err error) {
	found, ok, err := s.engine.Image(ctx, name)
	return Image{Name: name, ID: digest(found.Layers...)}, ok, err
}

// once returns an image, which one process makes first if it is missing.
func (s *Store) once(ctx context.Context, name string, create func() error) (Image, error) {
	image, ok, err := s.find(ctx, name)
	if ok || err != nil {
		return image, err
	}
	err = s.cache.Locked(ctx, name, func() error {
		if image, ok, err = s.find(ctx, name); ok || err != nil {
			return err
		}
		if err := create(); err != nil {
			return err
		}
		image, _, err = s.find(ctx, name)
		return err
	})
	return image, err
}

// pullOrBuild does as LAB_IMAGES says.
func (s *Store) pullOrBuild(ctx context.Context, pull, build func() error) error {
	if s.mode == modeBuild {
		return build()
	}
	err := pull()
	if err == nil || ctx.Err() != nil {
		return err
	}
	if s.mode == modePull {
		return withNext(err, "Set LAB_REGISTRY to a mirror that has it, or LAB_IMAGES=build to build from released packages.")
	}
	progress.Notice(ctx, "Building from released packages instead, because lab %v", err)
	return build()
}

// pullOfficial fetches one of Docker's official images and gives it a name of lab's.
func (s *Store) pullOfficial(ctx context.Context, official, name, arch string) error {
	if s.registry != "" {
		official = s.registry + "/library/" + official
	}
	return progress.Phase(ctx, "Pull "+official, func() error {
		// Pulls for two processors take the same official name in turn.
		return s.cache.Locked(ctx, "pull "+official, func() error {
			if err := s.engine.Pull(ctx, official, arch); err != nil {
				return err
			}
			// An engine only warns when a mirror holds the image for one processor alone.
			if pulled, _, err := s.engine.Image(ctx, official); err == nil && pulled.Arch != "" && pulled.Arch != arch {
				return problem.Env("cannot pull %s for %s: the registry has it for %s", official, arch, pulled.Arch)
			}
			return s.engine.Tag(ctx, official, name)
		})
	})
}
