package images

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/maven"
	"flinklab/lab/internal/versions"
)

// releasedAt is the modification time of every downloaded jar. Class-data archives are tied to the times
// of their jars, so they stay valid when a jar is fetched again.
const releasedAt = 1_700_000_000

// Jars returns the paths of Maven artifacts, in the order asked, without their dependencies.
func (m *Maven) Jars(ctx context.Context, coordinates []string) ([]string, error) {
	artifacts, err := parseArtifacts(coordinates)
	if err != nil {
		return nil, err
	}
	paths, missing := m.cachedJars(artifacts)
	if len(missing) == 0 {
		return paths, nil
	}
	err = m.cache.Locked(ctx, "jars", func() error {
		// Another process may have fetched them while this one waited for the lock.
		_, missing = m.cachedJars(artifacts)
		if len(missing) == 0 {
			return nil
		}
		return m.cache.Scratch(func(work string) error { return m.fetchJars(ctx, missing, work) })
	})
	if err != nil {
		return nil, err
	}
	paths, _ = m.cachedJars(artifacts)
	return paths, nil
}

func jarKey(a maven.Artifact) string { return "jar-" + strings.ReplaceAll(a.String(), ":", "_") }

func (m *Maven) cachedJars(artifacts []maven.Artifact) (paths []string, missing []maven.Artifact) {
	for _, a := range artifacts {
		dir, ok := m.cache.Lookup(jarKey(a))
		if !ok && !slices.Contains(missing, a) {
			missing = append(missing, a)
		}
		paths = append(paths, filepath.Join(dir, a.FileName()))
	}
	return paths, missing
}

func (m *Maven) fetchJars(ctx context.Context, artifacts []maven.Artifact, work string) error {
	title := "Download " + artifacts[0].FileName()
	if len(artifacts) > 1 {
		title += fmt.Sprintf(" and %d more", len(artifacts)-1)
	}
	fetched := func(a maven.Artifact) string { return filepath.Join(work, "jars", a.Group, a.FileName()) }
	err := m.fetch(ctx, title, fetchRequest{Alone: artifacts}, work, func() error {
		for _, a := range artifacts {
			if err := m.verifyJar(a, fetched(a)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, a := range artifacts {
		if _, err := m.cache.Entry(ctx, jarKey(a), func(dir string) error {
			if err := os.Chtimes(fetched(a), time.Time{}, time.Unix(releasedAt, 0)); err != nil {
				return err
			}
			return os.Rename(fetched(a), filepath.Join(dir, a.FileName()))
		}); err != nil {
			return err
		}
	}
	return nil
}

// Pin adds SHA-256 checksums, by Maven coordinates, to those of the Kafka connectors.
func (m *Maven) Pin(checksums map[string]string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	maps.Copy(m.checksums, checksums)
}

// verifyJar checks a jar that lab ships. For any other, Maven has checked the repository's own checksum.
func (m *Maven) verifyJar(a maven.Artifact, path string) error {
	pinned, _ := versions.Checksum(a.String())
	m.mutex.Lock()
	pinned = cmp.Or(pinned, m.checksums[a.String()])
	m.mutex.Unlock()
	if pinned == "" {
		return nil
	}
	sum, err := fileDigest(path)
	if err != nil {
		return err
	}
	return verify(a.String(), sum, pinned)
}
