package stack

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"flinklab/lab/internal/classlist"
	"flinklab/lab/internal/flink"
	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workdir"
)

//go:embed training.sql
var trainingSQL string

const trainingLimit = 10 * time.Minute

// trainingLab is a temporary lab that runs a typical pipeline while its JVMs note
// the classes that they load. It has the versions of the lab that it trains
// for, and none of its settings or secrets.
type trainingLab struct {
	host   *Host
	wanted spec.Lab
	lab    *Lab
}

func (t *trainingLab) train(ctx context.Context) error {
	if t.lab != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, trainingLimit)
	defer cancel()
	flink := t.wanted.Flink
	topics := []spec.Topic{{Name: "training-in"}, {Name: "training-out"}, {Name: "training-totals"}}
	settings, err := labfile.Resolve(spec.Lab{
		Preset: "kerberos",
		Flink:  spec.Flink{Version: flink.Version, Image: flink.Image, Connector: flink.Connector},
		Kafka:  spec.Kafka{Version: t.wanted.Kafka.Version, Topics: topics},
	}, labfile.Overrides{})
	if err != nil {
		return err
	}
	name := "training-" + strings.ToLower(rand.Text()[:6])
	options := UpOptions{Temporary: true, BeforeStart: unnest, training: true}
	if t.lab, err = t.host.Up(ctx, name, settings, options); err != nil {
		return err
	}
	if err := t.lab.WithKafka(ctx, func(client *kafka.Client) error { return feed(ctx, client) }); err != nil {
		return err
	}
	return t.exercise(ctx)
}

func feed(ctx context.Context, client *kafka.Client) error {
	_, err := client.Produce(ctx, "training-in", func(yield func(records.Record, error) bool) {
		yield(records.Record{Value: []byte(`{"id":1,"name":"a","amount":2}`), Partition: -1}, nil)
	})
	return err
}

func (t *trainingLab) exercise(ctx context.Context) error {
	statements, err := ReadScript("training.sql", strings.NewReader(trainingSQL))
	if err != nil {
		return err
	}
	session, err := t.lab.OpenSQL(ctx)
	if err != nil {
		return err
	}
	firstRow := flink.Output{Row: func(flink.Row) bool { return false }}
	for _, statement := range statements {
		if _, err := session.Execute(ctx, statement.Text, firstRow); err != nil {
			return err
		}
	}
	if err := session.Close(ctx); err != nil {
		return err
	}
	// With no input, the SQL client starts, prompts and leaves.
	if err := t.lab.Containers.run(ctx, spec.SQLClient, "bash", "/lab/flink.sh", "client"); err != nil {
		return err
	}
	// Their jobs would compete with the dump.
	faults := t.lab.Faults
	return errors.Join(faults.Kill(ctx, t.lab.Spec.Taskmanagers()[0]), faults.Kill(ctx, spec.Jobmanager))
}

// dump has the training lab make an archive, and puts it in dir with what goes with it.
func (t *trainingLab) dump(ctx context.Context, a archive, dir string) error {
	if err := t.train(ctx); err != nil {
		return err
	}
	folder := t.lab.folder
	data := folder.Path(t.lab.Model.Services.Find(a.service).Container.DataDir)
	mounts := map[string]string{
		"/opt/flink/lib/":   folder.Path(spec.SQLClient + "/lib"),
		model.ArchivesMount: folder.Path(model.ArchivesDir),
	}
	if err := classlist.Write(data, mounts, t.lab.Model.Flink.Java); err != nil {
		return err
	}
	if err := t.lab.Containers.run(ctx, a.service, "bash", "/lab/"+a.name+".sh", "dump"); err != nil {
		if ctx.Err() == nil && t.lab.Spec.Flink.Image != "" && a.name == "flink" {
			// The user's image has a JVM that makes none. An empty entry spares the next start this attempt.
			return nil
		}
		return err
	}
	made := filepath.Join(data, "archive")
	entries, err := os.ReadDir(made)
	for _, entry := range entries {
		err = errors.Join(err, workdir.Copy(filepath.Join(made, entry.Name()), filepath.Join(dir, entry.Name())))
	}
	return err
}

// unnest gives a training lab the jars that labs will find beside the archive.
func unnest(lab *Lab) error {
	folder := lab.folder.Path(model.ArchivesDir)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return classlist.Unnest(lab.folder.Path(spec.SQLClient+"/lib"), folder, model.ArchivesMount)
}

func (t *trainingLab) purge(ctx context.Context) error {
	if t.lab == nil {
		return nil
	}
	return t.lab.Purge(progress.Silent(context.WithoutCancel(ctx)))
}
