package images

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"sync"
	texttemplate "text/template"

	"flinklab/lab/internal/cache"
	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/maven"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
)

// Maven runs Maven in a container, to download jars and to build users' jobs. It is safe for concurrent use.
type Maven struct {
	engine  *engine.Engine
	cache   *cache.Cache
	builder *builder
	// arch is the processor that JobTools returns an image for.
	arch string

	mutex sync.Mutex
	// checksums holds what Pin has added.
	checksums map[string]string
}

// fetchRepository is the cache's workspace that holds the Maven repository for the jars that go into labs.
// Job builds use another one, so that a user's pom.xml cannot change these jars.
const fetchRepository = "maven-packages"

func parseArtifacts(coordinates []string) ([]maven.Artifact, error) {
	artifacts := make([]maven.Artifact, len(coordinates))
	for i, text := range coordinates {
		var err error
		if artifacts[i], err = maven.Parse(text); err != nil {
			return nil, err
		}
	}
	return artifacts, nil
}

// fetchRequest is what one run of Maven downloads. Only one of the two lists is set.
type fetchRequest struct{ Alone, WithDependencies []maven.Artifact }

// fetch downloads jars into work/jars, and calls check on the result. A damaged local repository looks
// like a bad download, so after either of them it empties the repository and tries once more.
func (m *Maven) fetch(ctx context.Context, title string, request fetchRequest, work string, check func() error) error {
	tool, err := m.builder.image(ctx, mavenImage(runtime.GOARCH))
	if err != nil {
		return err
	}
	var pom strings.Builder
	pomTemplate := texttemplate.Must(texttemplate.New("pom").Parse(template("pom.xml.tmpl")))
	if err := pomTemplate.Execute(&pom, request); err != nil {
		return err
	}
	goal := "dependency:copy"
	if len(request.WithDependencies) > 0 {
		goal = "dependency:copy-dependencies"
	}
	attempt := func(repository string) error {
		files := map[string]string{"pom.xml": pom.String()}
		if err := errors.Join(emptyFolder(work), writeFiles(work, files)); err != nil {
			return err
		}
		if err := m.runOnline(ctx, m.job(tool, work, repository, goal)); err != nil {
			return err
		}
		return check()
	}
	return m.cache.Workspace(ctx, fetchRepository, func(repository string) error {
		return progress.Phase(ctx, title, func() error {
			err := attempt(repository)
			if err == nil || ctx.Err() != nil || errors.Is(err, errUnavailable) {
				return err
			}
			if err := emptyFolder(repository); err != nil {
				return err
			}
			return attempt(repository)
		})
	})
}

func (m *Maven) job(tool Image, work, repository string, args ...string) engine.Job {
	return engine.Job{
		Image: tool.Name, User: m.engine.HostUser(),
		Args:   append([]string{"bash", "-c", template("maven.sh"), "maven.sh"}, args...),
		Mounts: []engine.Mount{{Source: work, Target: "/work"}, {Source: repository, Target: "/repository"}},
	}
}

func (m *Maven) runOnline(ctx context.Context, job engine.Job) error {
	return m.builder.withHostSettings(ctx, job, "", func(job engine.Job) error { return m.run(ctx, job) })
}

func (m *Maven) run(ctx context.Context, job engine.Job) error {
	output, err := m.engine.Run(ctx, job)
	if !errors.Is(err, engine.ErrExited) || problem.Of(err).Next != "" {
		return err
	}
	return mavenFailure(output)
}
