package images

import (
	"context"
	"errors"
	"os"
	"regexp"
	"runtime"
	"strings"
	texttemplate "text/template"

	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/maven"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
)

// fetchRepository is the workspace in which Maven keeps the packages that go into labs. No user's pom ever sees it.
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

// order is what one run of Maven fetches. It has one of the two lists.
type order struct{ Alone, WithDependencies []maven.Artifact }

// fetch downloads an order into work/jars, and has accept check it. A damaged repository looks like
// a bad download, so after either the repository is emptied and Maven gets a second try.
func (s *Store) fetch(ctx context.Context, title string, o order, work string, accept func() error) error {
	tool, err := s.image(ctx, mavenImage(runtime.GOARCH))
	if err != nil {
		return err
	}
	var pom strings.Builder
	if err := texttemplate.Must(texttemplate.New("pom").Parse(template("pom.xml.tmpl"))).Execute(&pom, o); err != nil {
		return err
	}
	goal := "dependency:copy"
	if len(o.WithDependencies) > 0 {
		goal = "dependency:copy-dependencies"
	}
	attempt := func(repository string) error {
		if err := errors.Join(empty(work), writeFiles(work, map[string]string{"pom.xml": pom.String()})); err != nil {
			return err
		}
		if err := s.mavenOnline(ctx, s.mavenJob(tool, work, repository, goal)); err != nil {
			return err
		}
		return accept()
	}
	return s.cache.Workspace(ctx, fetchRepository, func(repository string) error {
		return progress.Phase(ctx, title, func() error {
			err := attempt(repository)
			if err == nil || ctx.Err() != nil || errors.Is(err, errUnavailable) {
				return err
			}
			if err := empty(repository); err != nil {
				return err
			}
			return attempt(repository)
		})
	})
}

func (s *Store) mavenJob(tool Image, work, repository string, args ...string) engine.Job {
	return engine.Job{
		Image: tool.Name, User: s.engine.HostUser(),
		Args:   append([]string{"bash", "-c", template("maven.sh"), "maven.sh"}, args...),
		Mounts: []engine.Mount{{Source: work, Target: "/work"}, {Source: repository, Target: "/repository"}},
	}
}

func (s *Store) mavenOnline(ctx context.Context, job engine.Job) error {
	return s.online(ctx, job, "", func(job engine.Job) error { return s.runMaven(ctx, job) })
}

func (s *Store) runMaven(ctx context.Context, job engine.Job) error {
	output, err := s.engine.Run(ctx, job)
	if !errors.Is(err, engine.ErrExited) || problem.Of(err).Next != "" {
		return err
	}
	return mavenFailure(output)
}

var errUnavailable = errors.New("cannot download")

// mavenFailure boils Maven's output down to what a user can act on.
func mavenFailure(output string) error {
	output = hideLogins(output) // withoutLogins would lose errUnavailable
	if found := regexp.MustCompile(`Could not find artifact (\S+)|Failure to find (\S+)`).FindStringSubmatch(output); found != nil {
		return problem.Input("%w %s: the Maven repository does not have it", errUnavailable, found[1]+found[2]).
			Try("Check its group, name and version.")
	}
	if found := regexp.MustCompile(`Could not transfer \w+ (\S+) (.*?)(?: -> \[Help.*)?\n`).FindStringSubmatch(output); found != nil {
		return problem.Env("%w %s %s", errUnavailable, found[1], found[2]).Try(networkAdvice)
	}
	if strings.Contains(output, "offline mode") {
		return problem.Env("%w in offline mode", errUnavailable).Try(networkAdvice)
	}
	return problem.Failure("Maven failed:\n%s", mavenErrors(output))
}

// mavenErrors keeps the compiler's messages, or else Maven's own, without its advice on flags.
func mavenErrors(output string) string {
	const most = 40
	output = regexp.MustCompile(`\x1b\[[0-9;]*m|\[ERROR\] ?|/work/`).ReplaceAllString(output, "")
	output, _, _ = strings.Cut(output, "-> [Help")
	if _, compiler, ok := strings.Cut(output, "COMPILATION ERROR :"); ok {
		output, _, _ = strings.Cut(compiler, "Failed to execute goal")
	}
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return "  " + strings.Join(lines[:min(len(lines), most)], "\n  ")
}

func empty(dir string) error {
	return errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700))
}
