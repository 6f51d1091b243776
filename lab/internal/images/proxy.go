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
	return s.markUsed(s.image(ctx, proxy(s.arch)))
}

// ProxyOrServices is Proxy, but settles for Services on a machine that has that image and cannot build
// on it, such as one with no network whose bundle has no proxy. A build that has failed is tried again
// only with retry, because each attempt waits for the network.
func (s *Store) ProxyOrServices(ctx context.Context, retry bool) (Image, error) {
	if image, ok, err := s.find(ctx, proxy(s.arch).name()); ok || err != nil {
		return s.markUsed(image, err)
	}
	image, hasServices, err := s.find(ctx, services(s.arch).name())
	if err != nil {
		return Image{}, err
	}
	if !hasServices {
		return s.Proxy(ctx)
	}
	err = s.cache.Workspace(ctx, "proxy", func(dir string) error {
		failed := filepath.Join(dir, "failed")
		if _, err := os.Stat(failed); retry || errors.Is(err, os.ErrNotExist) {
			built, err := s.Proxy(ctx)
			if err == nil || ctx.Err() != nil {
				image = built
				return err
			}
			progress.Notice(ctx, "The image with HAProxy could not be built: %v", err)
		}
		progress.Notice(ctx, "A slower script checks Flink's login in place of HAProxy. With a network, run `lab pull`.")
		return os.WriteFile(failed, nil, 0o600)
	})
	return s.markUsed(image, err)
}
