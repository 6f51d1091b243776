package stack

import (
	"context"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/images"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/render"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
)

// parts are settings with all that has to be fetched or built for them.
type parts struct {
	settings spec.Lab
	mode     render.Mode
	images   render.Images
	sources  render.Sources
	// flinkID and kafkaID identify the images, and connector holds the connector's jars.
	flinkID, kafkaID string
	connector        []string
	// pulling is set when the user has asked for downloads, so that one which failed before is tried again.
	pulling bool
}

// Fetch gets the images, jars and start-up archives that a lab with these settings needs.
func (h *Host) Fetch(ctx context.Context, settings spec.Lab) error {
	_, err := h.fetch(ctx, settings, render.Tuned)
	return err
}

// FetchPackages is Fetch without the start-up archives, which only the processor that uses them can make.
func (h *Host) FetchPackages(ctx context.Context, settings spec.Lab) error {
	return h.fetchPackages(ctx, &parts{settings: settings, pulling: true})
}

func (h *Host) fetch(ctx context.Context, settings spec.Lab, mode render.Mode) (parts, error) {
	p := parts{settings: settings, mode: mode}
	err := progress.Phase(ctx, "Get the images and jars", func() error { return h.fetchPackages(ctx, &p) })
	if err == nil && mode == render.Tuned {
		p.sources.Archives, err = h.archives(ctx, p)
	}
	return p, err
}

func (h *Host) fetchPackages(ctx context.Context, p *parts) error {
	flink, err := versions.FindFlink(p.settings.Flink.Version)
	if err != nil {
		return err
	}
	kafka, err := versions.FindKafka(p.settings.Kafka.Version)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		image, err := h.Images.Flink(ctx, flink, p.settings.Flink.Image)
		p.images.Flink, p.flinkID, p.sources.FlinkHome = image.Name, image.ID, image.Home
		return err
	})
	group.Go(func() error {
		image, err := h.Images.Kafka(ctx, kafka)
		p.images.Kafka, p.kafkaID = image.Name, image.ID
		return err
	})
	group.Go(func() error { return h.fetchServices(ctx, p) })
	group.Go(func() error { return h.fetchJars(ctx, p, flink) })
	return group.Wait()
}

func (h *Host) fetchServices(ctx context.Context, p *parts) (err error) {
	var proxy images.Image
	if p.settings.Network.Outside {
		proxy, err = h.Images.Proxy(ctx) // no other image has the router
	} else {
		proxy, err = h.Images.ProxyOrServices(ctx, p.pulling)
	}
	if err != nil {
		return err
	}
	services, err := h.Images.Services(ctx)
	p.images.Services, p.images.Proxy = services.Name, proxy.Name
	return err
}

func (h *Host) fetchJars(ctx context.Context, p *parts, flink versions.Flink) (err error) {
	if p.connector, err = h.Jars(ctx, ConnectorJars(flink, p.settings.Flink.Connector)); err != nil {
		return err
	}
	p.sources.Jars = map[string][]string{}
	for _, service := range p.settings.FlinkServices() {
		extra, err := h.Jars(ctx, slices.Concat(p.settings.Flink.Jars, p.settings.Flink.Containers[service].Jars))
		if err != nil {
			return err
		}
		p.sources.Jars[service] = slices.Concat(p.connector, extra)
	}
	return nil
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
	fetched, err := h.Images.Jars(ctx, coordinates)
	return append(fetched, paths...), err
}

// ConnectorJars returns the Maven coordinates that a value of flink.connector stands for.
func ConnectorJars(release versions.Flink, connector string) []string {
	return map[string][]string{spec.ConnectorSQL: release.SQLConnector, spec.ConnectorThin: release.ThinConnector}[connector]
}
