package workshop

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/stack"
)

// Find returns the workshop or the drill of the named lab, whichever it has. Without a name it
// takes the one whose work folder holds the working directory, or else the only one that runs.
func Find(ctx context.Context, host *stack.Host, name string) (*Session, *Drill, error) {
	lab, err := findLab(ctx, host, name)
	if err != nil {
		return nil, nil, err
	}
	saved, err := loadState(lab.Dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, notStarted("the lab " + lab.Name + " has no workshop")
	case err != nil:
		return nil, nil, err
	case saved.isDrill():
		drill, err := openDrill(host, lab, saved)
		return nil, drill, err
	}
	session, err := openSession(host, lab, saved)
	return session, nil, err
}

func findLab(ctx context.Context, host *stack.Host, name string) (*stack.Lab, error) {
	if name != "" {
		return host.Find(ctx, name)
	}
	labs, err := host.List(ctx)
	if err != nil {
		return nil, err
	}
	labs = slices.DeleteFunc(labs, func(lab *stack.Lab) bool {
		_, err := loadState(lab.Dir)
		return errors.Is(err, fs.ErrNotExist)
	})
	labs = prefer(labs, func(lab *stack.Lab) bool { return lab.Containers.CheckUp(ctx) == nil })
	labs = prefer(labs, func(lab *stack.Lab) bool {
		saved, err := loadState(lab.Dir)
		return err == nil && holdsWorkingDirectory(saved.Folder)
	})
	var names []string
	for _, lab := range labs {
		names = append(names, lab.Name)
	}
	switch len(labs) {
	case 0:
		return nil, notStarted("no workshop has been started")
	case 1:
		return labs[0], nil
	}
	return nil, problem.Input("there are several workshops: %s", strings.Join(names, ", ")).
		Try("Go to the work folder of one, or choose with --name.")
}

// prefer narrows several labs to those that are wanted, if any is.
func prefer(labs []*stack.Lab, wanted func(*stack.Lab) bool) []*stack.Lab {
	if len(labs) <= 1 {
		return labs
	}
	some := slices.DeleteFunc(slices.Clone(labs), func(lab *stack.Lab) bool { return !wanted(lab) })
	if len(some) == 0 {
		return labs
	}
	return some
}

func holdsWorkingDirectory(folder string) bool {
	here, err := os.Getwd()
	if err != nil {
		return false
	}
	below, err := filepath.Rel(folder, here)
	return err == nil && filepath.IsLocal(below)
}

func notStarted(why string) error {
	return problem.Input("%s", why).
		Try("Begin with `lab workshop start first-pipeline`; `lab list workshops` shows the others.")
}

// findExisting returns the named lab and its progress. The lab is nil if there is none, and the
// progress empty if it is no workshop's or drill's.
func findExisting(ctx context.Context, host *stack.Host, name string) (*stack.Lab, state, error) {
	lab, err := host.Find(ctx, name)
	if errors.Is(err, stack.ErrNoLab) {
		return nil, state{}, nil
	} else if err != nil {
		return nil, state{}, err
	}
	saved, err := loadState(lab.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return lab, saved, err
}

func nameTaken(name string) error {
	return problem.Input("there is already a lab called %s, which is used for something else", name).
		Try("Choose another with --name.")
}
