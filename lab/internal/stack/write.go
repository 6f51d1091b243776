package stack

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/render"
	"flinklab/lab/internal/runtime"
	flinkservice "flinklab/lab/internal/services/flink"
	"flinklab/lab/internal/workdir"
)

// write is the phase that brings the folder up to date, and removes the containers whose files change.
func (s *startup) write(ctx context.Context) error {
	return progress.Phase(ctx, "Write the lab's folder", func() error {
		lab := s.lab
		existing, err := lab.Containers.list(ctx)
		if err != nil {
			return err
		}
		if err := choosePorts(lab.Model, existing); err != nil {
			return err
		}
		plan, err := s.plan(ctx, existing)
		if err != nil {
			return err
		}
		// The secrets are saved first: files that hold them must not outlive them.
		if err := saveState(lab); err != nil {
			return err
		}
		if err := makeDataDirs(lab.Model); err != nil {
			return err
		}
		s.host.withSpares(ctx, plan.TakeSpares)
		if err := plan.Apply(); err != nil {
			return err
		}
		if lab.format != stateFormat {
			lab.format = stateFormat
			if err := saveState(lab); err != nil {
				return err
			}
		}
		s.composed, err = render.Validate(ctx, lab.folder)
		return err
	})
}

// plan works out which files to write, and removes the containers that must not run meanwhile.
func (s *startup) plan(ctx context.Context, existing []runtime.Container) (*workdir.Plan, error) {
	wanted, err := render.Files(s.lab.Model)
	if err != nil {
		return nil, err
	}
	if s.lab.format != stateFormat {
		return upgrade(ctx, s.lab, s.before, wanted.Files)
	}
	plan, err := s.folder.Plan(wanted.Files)
	if err != nil {
		return nil, err
	}
	changes := plan.Changes()
	if s.before != nil {
		showNotices(ctx, s.lab.Model, s.before.Model, changes)
	}
	return plan, s.lab.Containers.stopAndRemove(ctx, outdated(existing, changes, wanted.Launched))
}

// outdated picks the containers that would go on with old files. The runtime sees to changes of the compose file.
func outdated(containers []runtime.Container, changed []string, launched map[string][]string) []runtime.Container {
	return slices.DeleteFunc(slices.Clone(containers), func(container runtime.Container) bool {
		return !slices.ContainsFunc(changed, func(name string) bool {
			if matches, _ := path.Match("*/secrets/*"+flinkservice.OptionsSuffix, name); matches {
				return false
			}
			return strings.HasPrefix(name, container.Service+"/") || slices.Contains(launched[name], container.Service)
		})
	})
}

// showNotices passes on what services that existed before have to say about their changed files.
func showNotices(ctx context.Context, lab, before *model.Lab, changed []string) {
	for _, service := range lab.Services {
		for prefix, notice := range service.Notices {
			affected := slices.ContainsFunc(changed, func(name string) bool { return strings.HasPrefix(name, prefix) })
			if affected && before.Services.Find(service.Name) != nil {
				progress.Notice(ctx, "%s", notice)
			}
		}
	}
}

// makeDataDirs keeps Docker from making them, which it would do as root.
func makeDataDirs(lab *model.Lab) error {
	for _, service := range lab.Services {
		if err := os.MkdirAll(lab.Dir.Path(service.Container.DataDir), 0o700); err != nil {
			return err
		}
	}
	return nil
}
