package images

import (
	"context"
	"strings"

	"flinklab/lab/internal/progress"
)

// Services returns the image of the KDC and the forwarders of kafka.hosts. It also has kinit, libfaketime and kcat.
func (s *Store) Services(ctx context.Context) (Image, error) {
	return s.builder.use(ctx, services(s.arch))
}

// FromPackages returns an image of Debian with these packages.
func (s *Store) FromPackages(ctx context.Context, packages []string) (Image, error) {
	script := append([]string{"install.sh"}, packages...)
	tag := strings.ReplaceAll(packages[0], "+", "_")
	return s.builder.use(ctx, debian("bookworm", s.arch).with("packages", tag, script...))
}

// Named returns an image that a lab file names. It is pulled only if the engine does not have it.
func (s *Store) Named(ctx context.Context, name string) (Image, error) {
	return s.builder.markUsed(s.builder.findOrCreate(ctx, name, func() error {
		return progress.Phase(ctx, "Pull "+name, func() error {
			const advice = "Check the image's name, and whether its registry needs `docker login`."
			return withAdvice(s.engine.Images.Pull(ctx, name, s.arch), advice)
		})
	}))
}
