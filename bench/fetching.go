//go:build linux

package main

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strconv"
	"time"
)

// javaJob edits the job's source before each run, as its developer would, so that it is built again.
func javaJob(b *bench) {
	const source = "scenario/job/src/main/java/example/UpperCaseItems.java"
	b.check(os.CopyFS(b.path("scenario"), os.DirFS(filepath.Join(b.repo, "scenarios", "datastream-job"))))
	b.lab("pull", "datastream-job")
	for range b.runs {
		b.write(source, b.read(b.path(source))+"// "+rand.Text()+"\n")
		began := time.Now()
		step := b.firstStep(b.lab("run", b.path("scenario"), "--json"), "expect")
		b.record("A Java job, from its source and no lab to its first record", seconds, withLab,
			step.Start.Add(step.DurationNanos).Sub(began).Seconds())
	}
}

func bundle(b *bench) {
	file := b.path("kerberos.bundle")
	b.lab("pull", "kerberos")
	for range b.runs {
		b.timeLab("`bundle save kerberos`", "bundle", "save", "kerberos", "-o", file)
		b.record("The bundle on disk", mebibytes, withLab, b.diskSize(file))
		b.withEmptyCache(func(string) {
			b.timeLab("`bundle load` into an empty cache", "bundle", "load", file)
		})
		b.check(os.Remove(file))
	}
}

// firstRun runs once, since it takes long and depends on the network.
// It leaves the engine's images alone, since all its users share them, and says whether there were any.
func firstRun(b *bench) {
	measure := "`up kerberos` and `run basic`, with an empty cache and no images"
	if b.run("docker", "images", "--quiet", "localhost/lab/*") != "" {
		measure = "`up kerberos` and `run basic`, with an empty cache but images"
	}
	b.withEmptyCache(func(cache string) {
		b.time(measure, withLab, func() {
			b.lab("up", "kerberos")
			b.lab("run", "basic", "--name", "kerberos")
		})
		dir := b.status().Dir
		b.record("On disk: the cache", mebibytes, withLab, b.diskSize(cache))
		b.record("On disk: a lab's folder", mebibytes, withLab, b.diskSize(dir))
		b.record("On disk: the program", mebibytes, withLab, b.diskSize(filepath.Join(b.repo, "bin", "lab")))
		images := b.imagesOf(dir)
		for _, image := range [][2]string{{"Flink", "jobmanager"}, {"Kafka", "kafka1"}, {"KDC", "kdc"}} {
			printed := b.run("docker", "image", "inspect", "--format", "{{.Size}}", images[image[1]])
			size, err := strconv.ParseFloat(printed, 64)
			b.check(err)
			b.record("On disk: the "+image[0]+" image, shared layers included", mebibytes, withLab, size/(1<<20))
		}
		b.purgeLabs()
	})
}

func (b *bench) withEmptyCache(work func(cache string)) {
	usual, cache := b.env, b.path("cache")
	b.env = append(b.env, "LAB_CACHE="+cache)
	work(cache)
	b.env = usual
	b.check(os.RemoveAll(cache))
}
