package images

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"flinklab/lab/internal/versions"
)

// releasedAt is the time of every downloaded jar. Class-data archives are tied to the times
// of their jars, so they stay valid when a jar is fetched again.
const releasedAt = 1_700_000_000

// Jars returns the paths of Maven artifacts, in the order asked, without their dependencies.
func (s *Store) Jars(ctx context.Context, coordinates []string) ([]string, error) {
	artifacts, err := parseArtifacts(coordinates)
	if err != nil {
		return nil, err
	}
	paths, missing := s.cachedJars(artifacts)
	if len(missing) == 0 {
		return paths, nil
	}
	err = s.cache.Locked(ctx, "jars", func() error {
		if _, missing = s.cachedJars(artifacts); len(missing) == 0 {
			return nil
		}
		return s.cache.Scratch(func(work string) error { return s.fetchJars(ctx, missing, work) })
	})
	if err != nil {
		return nil, err
	}
	paths, _ = s.cachedJars(artifacts)
	return paths, nil
}

func (a artifact) key() string { return "jar-" + strings.ReplaceAll(a.String(), ":", "_") }

func (s *Store) cachedJars(artifacts []artifact) (paths []string, missing []artifact) {
	for _, a := range artifacts {
		dir, ok := s.cache.Lookup(a.key())
		if !ok && !slices.Contains(missing, a) {
			missing = append(missing, a)
		}
		paths = append(paths, filepath.Join(dir, a.fileName()))
	}
	return paths, missing
}

func (s *Store) fetchJars(ctx context.Context, artifacts []artifact, work string) error {
	title := "Download " + artifacts[0].fileName()
	if len(artifacts) > 1 {
		title += fmt.Sprintf(" and %d more", len(artifacts)-1)
	}
	fetched := func(a artifact) string { return filepath.Join(work, "jars", a.Group, a.fileName()) }
	err := s.fetch(ctx, title, order{Alone: artifacts}, work, func() error {
		for _, a := range artifacts {
			if err := verifyJar(a, fetched(a)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, a := range artifacts {
		if _, err := s.cache.Entry(ctx, a.key(), func(dir string) error {
			if err := os.Chtimes(fetched(a), time.Time{}, time.Unix(releasedAt, 0)); err != nil {
				return err
			}
			return os.Rename(fetched(a), filepath.Join(dir, a.fileName()))
		}); err != nil {
			return err
		}
	}
	return nil
}

// verifyJar checks a jar that lab ships. For any other, Maven has checked the repository's own checksum.
func verifyJar(a artifact, path string) error {
	if _, pinned := versions.Checksum(a.String()); !pinned {
		return nil
	}
	sum, err := fileDigest(path)
	if err != nil {
		return err
	}
	return verify(a.String(), sum)
}
