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
	"flinklab/lab/internal/workdir"
	"flinklab/templates"
)

// archive is a JVM class-data archive: the classes that a start and a first job
// need, parsed and verified ahead. It fits one JVM and one set of jars.
type archive struct {
	// name is flink or kafka, and service is the one that makes it.
	name, service string
	// identity holds all that the archive is tied to.
	identity []string
}

func (a archive) key() string {
	sum := sha256.New()
	fmt.Fprintln(sum, a.identity)
	for _, recipe := range []string{"launch/jvm.sh", "launch/" + a.name + ".sh", "flink/training.sql"} {
		content, _ := templates.FS.ReadFile(recipe) // embedded
		sum.Write(content)
	}
	return fmt.Sprintf("archives/%s-%x", a.name, sum.Sum(nil)[:8])
}

func (p parts) archives() []archive {
	if len(p.connector) == 0 {
		return nil // the training pipeline needs the connector
	}
	flink := archive{"flink", spec.SQLClient, []string{p.flinkID}}
	// A JVM refuses an archive once a jar's time has changed, as when the cache was refilled.
	jars, _ := filepath.Glob(filepath.Join(p.sources.FlinkHome, "lib", "*.jar"))
	for _, jar := range append(jars, p.connector...) {
		if info, err := os.Stat(jar); err == nil {
			flink.identity = append(flink.identity, fmt.Sprint(info.Name(), info.Size(), info.ModTime().Unix()))
		}
	}
	return []archive{flink, {"kafka", "kafka1", []string{p.kafkaID}}}
}

// archives returns the files of the lab's archives, making those that are missing.
func (h *Host) archives(ctx context.Context, p parts) (files []string, err error) {
	trainee := &trainee{host: h, parts: p}
	defer func() { err = errors.Join(err, trainee.dismiss(ctx)) }()
	for _, a := range p.archives() {
		dir, err := h.Cache.Entry(ctx, a.key(), func(dir string) error {
			return progress.Phase(ctx, "Prepare "+a.name+" to start quickly (once for each version)", func() error {
				return trainee.dump(progress.Silent(ctx), a, dir)
			})
		})
		if err != nil && ctx.Err() == nil {
			// The lab works without them, and whatever broke the trainee will show itself there.
			progress.Notice(ctx, "This lab will start slowly, because its archives could not be made: %v", err)
			return files, nil
		} else if err != nil {
			return nil, err
		}
		files = append(files, filepath.Join(dir, a.name+".jsa"), filepath.Join(dir, a.name+".jars"))
	}
	return files, nil
}

// dump has the trainee make an archive, and moves it to dir.
func (t *trainee) dump(ctx context.Context, a archive, dir string) error {
	if err := t.train(ctx); err != nil {
		return err
	}
	if err := t.lab.run(ctx, a.service, "bash", "/lab/"+a.name+".sh", "dump"); err != nil {
		return err
	}
	for _, name := range []string{a.name + ".jsa", a.name + ".jars"} {
		if err := workdir.Copy(t.lab.folder.Path(t.lab.layout.DataDir(a.service)+"/"+name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}
