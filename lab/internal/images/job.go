package images

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
)

const (
	// JobRepository is the cache's workspace that holds the Maven repository of job builds.
	JobRepository = "maven-jobs"

	builtJar       = "job.jar"
	maxSourceBytes = 64 << 20
	maxSourceFiles = 10_000
)

// BuildJob runs `mvn package` on a copy of a project, with the properties, and returns its jar.
// The result is cached by the content of both.
func (m *Maven) BuildJob(ctx context.Context, source fs.FS, properties map[string]string) (jar string, err error) {
	files, err := readProject(source)
	if err != nil {
		return "", err
	}
	args := []string{"package", "-Dmaven.test.skip=true"}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		args = append(args, "-D"+name+"="+properties[name])
	}
	parts := slices.Clone(args)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		parts = append(parts, name, digest(files[name]))
	}
	dir, err := m.cache.Entry(ctx, "job-"+digest(parts...)[:24], func(dir string) error {
		return m.cache.Scratch(func(work string) error {
			if err := writeFiles(work, files); err != nil {
				return err
			}
			if err := m.compile(ctx, work, args); err != nil {
				return err
			}
			return keepJar(work, filepath.Join(dir, builtJar))
		})
	})
	return filepath.Join(dir, builtJar), err
}

// JobTools returns the image in which jobs are built.
func (m *Maven) JobTools(ctx context.Context) (Image, error) {
	return m.builder.use(ctx, jdk(m.arch))
}

// compile tries first with no network and none of the host's settings, which is all that a rebuild needs.
func (m *Maven) compile(ctx context.Context, work string, args []string) error {
	tool, err := m.builder.image(ctx, jdk(runtime.GOARCH))
	if err != nil {
		return err
	}
	return m.cache.Workspace(ctx, JobRepository, func(repository string) error {
		return progress.Phase(ctx, "Build the job", func() error {
			job := m.job(tool, work, repository, args...)
			offline := job
			offline.Network = "none"
			if err := m.run(ctx, offline); !errors.Is(err, errUnavailable) {
				return err
			}
			return m.runOnline(ctx, job)
		})
	})
}

// readProject returns a project's files by name, without the folders of builds, Git and editors.
func readProject(source fs.FS) (map[string]string, error) {
	files, bytesLeft := map[string]string{}, int64(maxSourceBytes)
	err := fs.WalkDir(source, ".", func(name string, file fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case file.IsDir() && slices.Contains([]string{"target", ".git", ".idea"}, name):
			return fs.SkipDir
		case !file.Type().IsRegular():
			return nil
		}
		content, err := source.Open(name)
		if err != nil {
			return err
		}
		defer content.Close()
		data, err := io.ReadAll(io.LimitReader(content, bytesLeft+1))
		files[name], bytesLeft = string(data), bytesLeft-int64(len(data))
		if bytesLeft < 0 || len(files) > maxSourceFiles {
			const message = "the job's project is over the limit of %d MiB or %d files"
			return problem.Input(message, maxSourceBytes>>20, maxSourceFiles).Try("Build it yourself and name the jar.")
		}
		return err
	})
	if err == nil && files["pom.xml"] == "" {
		err = problem.Input("the job's folder has no pom.xml").Try("Name the folder of a Maven project, or a jar.")
	}
	return files, err
}

// keepJar takes the largest jar that the build made, which is the shaded one if there are two.
// It reads through os.Root because the build could have left a link to a file of the host.
func keepJar(work, kept string) error {
	root, err := os.OpenRoot(work)
	if err != nil {
		return err
	}
	defer root.Close()
	notTheJob := regexp.MustCompile(`/original-|-(sources|javadoc|tests)\.jar$`)
	jars, _ := fs.Glob(root.FS(), "target/*.jar") // the pattern is well formed
	var largest string
	var size int64
	for _, jar := range jars {
		info, err := root.Lstat(jar)
		if err == nil && info.Mode().IsRegular() && info.Size() > size && !notTheJob.MatchString(jar) {
			largest, size = jar, info.Size()
		}
	}
	if largest == "" {
		return problem.Input("the job's build made no jar in target/").
			Try("Name a single Maven module whose packaging is jar.")
	}
	return os.Rename(filepath.Join(work, filepath.FromSlash(largest)), kept)
}
