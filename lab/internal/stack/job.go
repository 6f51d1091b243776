package stack

import (
	"context"
	"io/fs"
	"strconv"

	"flinklab/lab/internal/maven"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/versions"
)

// BuildJob builds a Maven project for a lab with these settings, and returns its jar.
func (h *Host) BuildJob(ctx context.Context, settings spec.Lab, source fs.FS) (string, error) {
	release, err := versions.FindFlink(settings.Flink.Version)
	if err != nil {
		return "", err
	}
	connector, err := maven.Parse(release.ThinConnector[0])
	if err != nil {
		return "", err
	}
	return h.Images.Maven.BuildJob(ctx, source, map[string]string{
		"flink.version":     release.Version,
		"connector.version": connector.Version,
		"java.release":      strconv.Itoa(release.Java),
	})
}

// BuildJob builds a Maven project for this lab, and returns its jar.
func (l *Lab) BuildJob(ctx context.Context, source fs.FS) (string, error) {
	return l.host.BuildJob(ctx, l.Spec, source)
}
