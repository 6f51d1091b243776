package images

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"flinklab/lab/internal/progress"
)

func proxy(arch string) recipe {
	r := services(arch).with("proxy", "bookworm", "proxy.sh")
	r.inputs = []string{template("router.sh")}
	return r
}

// Proxy returns the image of Services with HAProxy and the router added.
func (s *Store) Proxy(ctx context.Context) (Image, error) {
	return s.builder.use(ctx, proxy(s.arch))
}

// ProxyOrServices is like Proxy, but returns the image of Services if the machine has that one and the build
// fails. That happens on a machine with no network whose bundle has no proxy image. A failed build is tried
// again only if retry is set, because each attempt waits for the network.
func (s *Store) ProxyOrServices(ctx context.Context, retry bool) (Image, error) {
	if image, ok, err := s.builder.find(ctx, proxy(s.arch).name()); ok || err != nil {
		return s.builder.markUsed(image, err)
	}
	image, hasServices, err := s.builder.find(ctx, services(s.arch).name())
	if err != nil {
		return Image{}, err
	}
	if !hasServices {
		return s.Proxy(ctx)
	}
	err = s.cache.Workspace(ctx, "proxy", func(dir string) error {
		failureMarker := filepath.Join(dir, "failed")
		_, err := os.Stat(failureMarker)
		neverFailed := errors.Is(err, os.ErrNotExist)
		if retry || neverFailed {
			built, err := s.Proxy(ctx)
			if err == nil || ctx.Err() != nil {
				image = built
				return err
			}
			progress.Notice(ctx, "The image with HAProxy could not be built: %v", err)
		}
		progress.Notice(ctx, "A slower script checks Flink's login in place of HAProxy. "+
			"With a network, run `lab pull`.")
		return os.WriteFile(failureMarker, nil, 0o600)
	})
	return s.builder.markUsed(image, err)
}
