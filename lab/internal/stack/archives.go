package stack

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/spec"
)

// archiveRecipe must be raised when training or dumping changes, so that cached archives are made again.
const archiveRecipe = 2

// archive is a JVM class-data archive: the classes that a start and a first job
// need, parsed and verified ahead. It fits one JVM and one set of jars.
type archive struct {
	// name is flink or kafka, and service is the one that makes it.
	name, service string
	// identity holds all that the archive is tied to.
	identity []string
}

func (a archive) key() string {
	sum := sha256.Sum256(fmt.Append(nil, archiveRecipe, a.identity))
	return fmt.Sprintf("archive-%s-%x", a.name, sum[:8])
}

func (p packages) archives() []archive {
	if len(p.connector) == 0 {
		return nil // the training pipeline needs the connector
	}
	flink := archive{"flink", spec.SQLClient, []string{p.flinkID}}
	// A JVM refuses an archive once a jar's time has changed, as when the cache was refilled.
	jars, _ := filepath.Glob(filepath.Join(p.FlinkHome, "lib", "*.jar"))
	for _, jar := range append(jars, p.connector...) {
		if info, err := os.Stat(jar); err == nil {
			flink.identity = append(flink.identity, fmt.Sprint(info.Name(), info.Size(), info.ModTime().Unix()))
		}
	}
	return []archive{flink, {"kafka", "kafka1", []string{p.kafkaID}}}
}

// archiveFiles returns the files of the lab's archives, making those that are missing.
func archiveFiles(ctx context.Context, h *Host, settings spec.Lab, p packages) (files []string, err error) {
	training := &trainingLab{host: h, wanted: settings}
	defer func() { err = errors.Join(err, training.purge(ctx)) }()
	for _, a := range p.archives() {
		dir, err := h.Cache.Entry(ctx, a.key(), func(dir string) error {
			return progress.Phase(ctx, "Prepare "+a.name+" to start quickly (once for each version)", func() error {
				return training.dump(progress.Silent(ctx), a, dir)
			})
		})
		if err != nil && ctx.Err() == nil {
			// The lab works without them, and whatever broke the training lab will show itself there.
			progress.Notice(ctx, "This lab will start slowly, because its archives could not be made: %v", err)
			return files, nil
		} else if err != nil {
			return nil, err
		}
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	return files, nil
}
