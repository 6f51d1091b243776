package images

import (
	"context"
	"os"
	"path/filepath"

	"flinklab/lab/internal/versions"
)

// Kafka returns an image with java and /opt/kafka/libs. For KRaft, /opt/kafka/formatted
// is a log folder formatted for node 1 of a static quorum.
func (s *Store) Kafka(ctx context.Context, release versions.Kafka) (Image, error) {
	mode := "kraft"
	if release.ZooKeeper {
		mode = "zookeeper"
	}
	r := java(release.Java, s.arch).with("kafka", release.Version, "kafka.sh", mode)
	r.inputs = release.Packages
	r.prepare = func(ctx context.Context, dir string) error {
		return s.cache.Scratch(func(work string) error {
			if err := s.Maven.fetchBroker(ctx, release, work); err != nil {
				return err
			}
			return os.Rename(filepath.Join(work, "jars"), filepath.Join(dir, "libs"))
		})
	}
	return s.builder.use(ctx, r)
}

// fetchBroker downloads a broker's jars into work/jars, and checks them.
func (m *Maven) fetchBroker(ctx context.Context, release versions.Kafka, work string) error {
	artifacts, err := parseArtifacts(release.Packages)
	if err != nil {
		return err
	}
	request := fetchRequest{WithDependencies: artifacts}
	return m.fetch(ctx, "Download Kafka "+release.Version, request, work, func() error {
		sum, err := folderDigest(filepath.Join(work, "jars"))
		if err != nil {
			return err
		}
		name := "kafka-" + release.Version
		pinned, _ := versions.Checksum(name)
		return verify(name, sum, pinned)
	})
}
