package images

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"flinklab/lab/internal/archive"
	"flinklab/lab/internal/cache"
	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/versions"
)

// assembledKey is the cache key of an /opt/flink that was made from packages.
func assembledKey(release versions.Flink) string { return "flink-" + release.Version }

// assembler makes /opt/flink without an image, from three packages that the Flink project releases:
// the jars and the scripts come from pip, and the SQL gateway from Maven.
type assembler struct {
	engine  *engine.Engine
	cache   *cache.Cache
	builder *builder
	maven   *Maven
}

// assemble fills the folder home.
func (a assembler) assemble(ctx context.Context, release versions.Flink, home string) error {
	var gateway []string
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		gateway, err = a.maven.Jars(groupCtx, []string{"org.apache.flink:flink-sql-gateway:" + release.Version})
		return err
	})
	group.Go(func() error {
		return a.cache.Scratch(func(work string) error { return a.unpackPipParts(groupCtx, release, work, home) })
	})
	if err := group.Wait(); err != nil {
		return err
	}
	jar, err := os.ReadFile(gateway[0])
	if err != nil {
		return err
	}
	inHome := filepath.Join(home, "opt", filepath.Base(gateway[0]))
	return errors.Join(os.WriteFile(inHome, jar, 0o644), os.Chtimes(inHome, time.Time{}, time.Unix(releasedAt, 0)),
		os.Mkdir(filepath.Join(home, "log"), 0o755), makeRunnable(filepath.Join(home, "bin")))
}

func (a assembler) unpackPipParts(ctx context.Context, release versions.Flink, work, home string) error {
	tool, err := a.builder.image(ctx, pip())
	if err != nil {
		return err
	}
	if err := writeFiles(work, map[string]string{
		"scripts.txt":   requirement("apache-flink==" + release.Version),
		"libraries.txt": requirement("apache-flink-libraries==" + release.Version),
	}); err != nil {
		return err
	}
	job := engine.Job{
		Image: tool.Name, User: a.engine.HostUser(),
		Args: []string{"bash", "-c", template("pip.sh")}, Mounts: []engine.Mount{{Source: work, Target: "/work"}},
	}
	return progress.Phase(ctx, "Download Flink "+release.Version, func() error {
		download := func(job engine.Job) error { return pipFailure(a.engine.Run(ctx, job)) }
		if err := a.builder.withHostSettings(ctx, job, "", download); err != nil {
			return err
		}
		return errors.Join(
			unpackPackage(filepath.Join(work, "scripts"), home),
			unpackPackage(filepath.Join(work, "libraries"), home),
		)
	})
}

// requirement returns a line of a requirements file, with the package's checksum. pip checks that before it runs
// any code of the package. Without a checksum, pip fails and prints the one to add to versions.json.
func requirement(name string) string {
	if sum, pinned := versions.Checksum(name); pinned {
		return fmt.Sprintf("%s --hash=sha256:%s\n", name, sum)
	}
	return name + "\n"
}

func pipFailure(output string, err error) error {
	if strings.Contains(output, "DO NOT MATCH THE HASHES") {
		return problem.Env("the download of Flink is not the released one: its SHA-256 differs").
			WithLog(output).Try(checksumAdvice)
	}
	return withAdvice(err, networkAdvice)
}

// unpackPackage takes Flink's folders out of the wheel or source archive that pip left in downloads.
func unpackPackage(downloads, home string) error {
	files, err := os.ReadDir(downloads)
	if err != nil || len(files) != 1 {
		return errors.Join(fmt.Errorf("pip left %d files in place of one", len(files)), err)
	}
	part := regexp.MustCompile(`^(?:pyflink|[^/]+/deps)/((?:bin|conf|lib|opt|plugins|licenses)/.*)`)
	folder := archive.Folder{Dir: home, Rename: func(name string) string {
		if found := part.FindStringSubmatch(name); found != nil {
			return found[1]
		}
		return ""
	}}
	path := filepath.Join(downloads, files[0].Name())
	if strings.HasSuffix(path, ".whl") {
		return folder.Unzip(path)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	tar, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	return folder.Untar(tar)
}

// makeRunnable restores the execute permission, which wheels do not keep.
func makeRunnable(dir string) error {
	scripts, err := os.ReadDir(dir)
	for _, script := range scripts {
		if !strings.HasSuffix(script.Name(), ".jar") {
			err = errors.Join(err, os.Chmod(filepath.Join(dir, script.Name()), 0o755))
		}
	}
	return err
}
