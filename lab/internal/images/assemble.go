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
	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/versions"
)

func assembledKey(release versions.Flink) string { return "flink-" + release.Version }

// assemble makes /opt/flink from the three packages in which the Flink project releases its parts:
// the jars and the scripts for pip, and the SQL gateway for Maven.
func (s *Store) assemble(ctx context.Context, release versions.Flink, home string) error {
	var gateway []string
	group, together := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		gateway, err = s.Jars(together, []string{"org.apache.flink:flink-sql-gateway:" + release.Version})
		return err
	})
	group.Go(func() error {
		return s.cache.Scratch(func(work string) error { return s.unpackPipParts(together, release, work, home) })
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

func (s *Store) unpackPipParts(ctx context.Context, release versions.Flink, work, home string) error {
	tool, err := s.image(ctx, pip())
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
		Image: tool.Name, User: s.engine.HostUser(),
		Args: []string{"bash", "-c", template("pip.sh")}, Mounts: []engine.Mount{{Source: work, Target: "/work"}},
	}
	return progress.Phase(ctx, "Download Flink "+release.Version, func() error {
		if err := s.online(ctx, job, "", func(job engine.Job) error { return pipFailure(s.engine.Run(ctx, job)) }); err != nil {
			return err
		}
		return errors.Join(unpackPackage(filepath.Join(work, "scripts"), home), unpackPackage(filepath.Join(work, "libraries"), home))
	})
}

// requirement has pip check the checksum, which it does before it runs any code of the package.
// Given none, pip fails and prints the one to pin.
func requirement(name string) string {
	if sum, pinned := versions.Checksum(name); pinned {
		return fmt.Sprintf("%s --hash=sha256:%s\n", name, sum)
	}
	return name + "\n"
}

func pipFailure(output string, err error) error {
	if strings.Contains(output, "DO NOT MATCH THE HASHES") {
		return problem.Env("the download of Flink is not the released one: its SHA-256 differs").WithLog(output).Try(alteredAdvice)
	}
	return withNext(err, networkAdvice)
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

// makeRunnable restores the run bits, which wheels do not keep.
func makeRunnable(dir string) error {
	scripts, err := os.ReadDir(dir)
	for _, script := range scripts {
		if !strings.HasSuffix(script.Name(), ".jar") {
			err = errors.Join(err, os.Chmod(filepath.Join(dir, script.Name()), 0o755))
		}
	}
	return err
}
