// Package images gets what labs are made from: container images, /opt/flink, jars and built jobs.
// Each is made once, from a registry or from released packages, and then cached.
//
// Store gives out images and /opt/flink, and Maven gives out jars. Both use a builder, which pulls
// or builds the image that a recipe describes. Package mirrors has the host's settings for downloads.
package images

import (
	"context"
	"runtime"

	"flinklab/lab/internal/cache"
	"flinklab/lab/internal/engine"
)

// prefix starts the name of every image that lab makes. Because its host is localhost, Docker does not look
// for a missing image in a public registry.
const prefix = "localhost/lab/"

// Image is an image that the engine holds.
type Image struct {
	Name string
	// ID is a digest of its content, the same in every engine that holds it.
	ID string
}

// Store gives out the images of labs. It is safe for concurrent use, and answers in milliseconds
// for what it already has.
type Store struct {
	// Maven downloads jars and builds jobs.
	Maven *Maven

	engine  *engine.Engine
	cache   *cache.Cache
	builder *builder
	arch    string
}

// New returns a Store for this machine's processor, set by LAB_IMAGES and LAB_REGISTRY.
func New(e *engine.Engine, c *cache.Cache) (*Store, error) { return NewFor(e, c, runtime.GOARCH) }

// NewFor returns a Store of images for a processor, named as Go names it.
func NewFor(e *engine.Engine, c *cache.Cache, arch string) (*Store, error) {
	b, err := newBuilder(e, c)
	if err != nil {
		return nil, err
	}
	maven := &Maven{engine: e, cache: c, builder: b, arch: arch, checksums: map[string]string{}}
	return &Store{Maven: maven, engine: e, cache: c, builder: b, arch: arch}, nil
}

// All returns the names of lab's images in an engine.
func All(ctx context.Context, e *engine.Engine) ([]string, error) { return e.Images.Names(ctx, prefix) }

// Used returns the names of the images that this Store has returned so far.
func (s *Store) Used() []string { return s.builder.usedNames() }
