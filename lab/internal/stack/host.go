// Package stack brings labs up, looks after them and takes them down.
package stack

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"flinklab/lab/internal/cache"
	"flinklab/lab/internal/engine"
	"flinklab/lab/internal/images"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runtime"
	"flinklab/lab/internal/runtime/compose"
	"flinklab/lab/internal/workdir"
)

// The labels of a lab's containers, networks and volumes.
const (
	NameLabel = "lab.name"
	HomeLabel = "lab.home"
)

// Host is where one user's labs run.
type Host struct {
	Engine *engine.Engine
	Cache  *cache.Cache
	Images *images.Store
	// Home is the folder that holds the labs.
	Home string
	// Runtime returns what runs the lab in a folder.
	Runtime func(workdir.Dir) runtime.Runtime
}

// Open connects to the Docker engine and finds the user's folders.
func Open(ctx context.Context) (*Host, error) {
	var h Host
	var err error
	if h.Home, err = workdir.Home(); err != nil {
		return nil, err
	}
	if h.Engine, err = engine.Connect(ctx); err != nil {
		return nil, err
	}
	if h.Cache, err = cache.Open(); err != nil {
		return nil, err
	}
	h.Runtime = func(dir workdir.Dir) runtime.Runtime { return compose.New(h.Engine, dir) }
	h.Images, err = images.New(h.Engine, h.Cache)
	return &h, err
}

// withSpares calls use with the folder of spare copies. Labs start and end without it too, so it cannot fail.
func (h *Host) withSpares(ctx context.Context, use func(folder string)) {
	_ = h.Cache.Workspace(ctx, "spares", func(folder string) error {
		use(folder)
		return nil
	})
}

// List returns every lab that has a folder, running or not, by name.
func (h *Host) List(context.Context) ([]*Lab, error) {
	entries, err := os.ReadDir(h.Home)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Env("cannot list the labs: %w", err).Try("Check LAB_HOME.")
	}
	var labs []*Lab
	for _, entry := range entries {
		// A folder that does not load must not hide the others. Find says what is wrong with it.
		if lab, err := h.load(entry.Name()); err == nil {
			labs = append(labs, lab)
		}
	}
	return labs, nil
}

// Find returns the lab with that name. Without a name it returns the only one
// that has containers or, if none has, the only one there is.
func (h *Host) Find(ctx context.Context, name string) (*Lab, error) {
	if name != "" {
		if lab, err := h.load(name); !errors.Is(err, fs.ErrNotExist) {
			return lab, err
		}
	}
	labs, err := h.List(ctx)
	if err != nil {
		return nil, err
	}
	// A scenario's lab, or one that a killed command left, is never the one that the user means.
	labs = slices.DeleteFunc(labs, func(lab *Lab) bool { return lab.temporary })
	if len(labs) == 0 {
		return nil, problem.Input("%w%s", ErrNoLab, strings.TrimRight(" "+name, " ")).
			Try("Start one with `lab up kerberos`.")
	}
	if name != "" {
		return nil, problem.Input("%w %s", ErrNoLab, name).Try("%s", problem.Suggest(name, names(labs)))
	}
	if labs, err = h.preferStarted(ctx, labs); err != nil {
		return nil, err
	}
	if len(labs) > 1 {
		return nil, problem.Input("there are several labs: %s", strings.Join(names(labs), ", ")).
			Try("Choose one with --name.")
	}
	return labs[0], nil
}

// ErrNoLab is why Find fails when there is nothing to find.
var ErrNoLab = errors.New("there is no lab")

func (h *Host) preferStarted(ctx context.Context, labs []*Lab) ([]*Lab, error) {
	if len(labs) == 1 {
		return labs, nil
	}
	names, err := h.namesOfContainers(ctx)
	started := slices.DeleteFunc(slices.Clone(labs), func(lab *Lab) bool { return !slices.Contains(names, lab.Name) })
	if len(started) == 0 {
		return labs, err
	}
	return started, nil
}

// Started returns the names of the labs that have a folder and containers, apart from temporary ones.
func (h *Host) Started(ctx context.Context) ([]string, error) {
	started, err := h.namesOfContainers(ctx)
	return slices.DeleteFunc(started, func(name string) bool {
		lab, err := h.load(name)
		return err != nil || lab.temporary
	}), err
}

// namesOfContainers returns, sorted, the lab names that this LAB_HOME's containers are labelled with.
func (h *Host) namesOfContainers(ctx context.Context) (names []string, err error) {
	containers, err := h.Engine.Containers(ctx, map[string]string{HomeLabel: h.Home, NameLabel: ""})
	for _, container := range containers {
		names = append(names, container.Labels[NameLabel])
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

func names(labs []*Lab) []string {
	names := make([]string, len(labs))
	for i, lab := range labs {
		names[i] = lab.Name
	}
	return names
}
