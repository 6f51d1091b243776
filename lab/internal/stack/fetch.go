package stack

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/images"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/services"
	flinkservice "flinklab/lab/internal/services/flink"
	"flinklab/lab/internal/spec"
)

// packages are all that has been fetched or built for a lab.
type packages struct {
	model.Sources
	// flinkID and kafkaID identify those images, and connector holds the jars of the Kafka connector.
	flinkID, kafkaID string
	connector        []string
}

// Fetch gets the images, jars and start-up archives that a lab with these settings needs.
func (h *Host) Fetch(ctx context.Context, settings spec.Lab) error {
	s := &startup{host: h, settings: settings}
	return s.run(ctx, s.fetch, s.addArchives)
}

// FetchPackages is Fetch without the start-up archives, which only the processor that uses them can make.
func (h *Host) FetchPackages(ctx context.Context, settings spec.Lab) error {
	_, err := fetchPackages(ctx, h, settings, true)
	return err
}

// fetcher gets what the services of a model are made from, all at once.
type fetcher struct {
	host *Host
	lab  *model.Lab
	// retry is set when the user has asked for downloads, so that one which failed before is tried again.
	retry bool

	mutex  sync.Mutex
	result packages
}

func fetchPackages(ctx context.Context, host *Host, settings spec.Lab, retry bool) (packages, error) {
	f := &fetcher{host: host, lab: &model.Lab{Spec: settings}, retry: retry}
	if err := services.Declare(f.lab); err != nil {
		return packages{}, err
	}
	f.result.Sources = model.Sources{
		User: host.Engine.HostUser(), Images: map[string]string{}, Jars: map[string][]string{},
	}
	sharing := map[string]model.Services{}
	for _, service := range f.lab.Services {
		key := fmt.Sprint(service.Container.Image)
		sharing[key] = append(sharing[key], service)
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, users := range sharing {
		group.Go(func() error { return f.fetchImage(ctx, users) })
	}
	group.Go(func() error { return f.fetchJars(ctx) })
	err := group.Wait()
	return f.result, err
}

// fetchImage gets the image that all these services run.
func (f *fetcher) fetchImage(ctx context.Context, users model.Services) error {
	image, err := f.image(ctx, users[0].Container.Image)
	if err != nil && users[0].IsServer() {
		return fmt.Errorf("%s: %w", users[0].Name, err)
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, service := range users {
		f.result.Images[service.Name] = image.Name
	}
	return err
}

func (f *fetcher) image(ctx context.Context, wanted model.Image) (images.Image, error) {
	store := f.host.Images
	switch {
	case wanted.Name != "":
		return store.Named(ctx, wanted.Name)
	case len(wanted.Packages) > 0:
		return store.FromPackages(ctx, wanted.Packages)
	case wanted.Builtin == model.FlinkImage:
		image, err := store.Flink(ctx, f.lab.Flink, f.lab.Spec.Flink.Image)
		f.result.flinkID, f.result.FlinkHome = image.ID, image.Home
		return image.Image, err
	case wanted.Builtin == model.KafkaImage:
		image, err := store.Kafka(ctx, f.lab.Kafka)
		f.result.kafkaID = image.ID
		return image, err
	case wanted.Builtin == model.ProxyImage && f.lab.Spec.Network.Outside:
		return store.Proxy(ctx) // no other image has the router
	case wanted.Builtin == model.ProxyImage:
		return store.ProxyOrServices(ctx, f.retry)
	}
	return store.Services(ctx)
}

func (f *fetcher) fetchJars(ctx context.Context) (err error) {
	for _, service := range f.lab.Services {
		f.host.Images.Maven.Pin(service.Needs.Checksums)
	}
	for _, service := range f.lab.Services {
		if f.result.Jars[service.Name], err = f.host.Jars(ctx, service.Lib); err != nil {
			return err
		}
	}
	f.result.connector, err = f.host.Jars(ctx, flinkservice.ConnectorJars(f.lab.Flink, f.lab.Spec.Flink.Connector))
	return err
}

// Jars turns a list of absolute paths and Maven coordinates into paths.
func (h *Host) Jars(ctx context.Context, jars []string) ([]string, error) {
	var paths, coordinates []string
	for _, jar := range jars {
		if filepath.IsAbs(jar) {
			paths = append(paths, jar)
		} else {
			coordinates = append(coordinates, jar)
		}
	}
	if len(coordinates) == 0 {
		return paths, nil
	}
	fetched, err := h.Images.Maven.Jars(ctx, coordinates)
	return append(fetched, paths...), err
}
