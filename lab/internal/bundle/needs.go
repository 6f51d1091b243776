// Package bundle fetches ahead all that labs, scenarios, errors and workshops need,
// and carries it to another machine as one file.
package bundle

import (
	"slices"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/userfile"
)

// Need is one lab, and what its steps add to it.
type Need struct {
	// Name is what the user called it.
	Name string
	Lab  spec.Lab
	// Jars are Maven coordinates or paths, and Jobs are the folders of Maven projects.
	Jars []string
	Jobs []userfile.File
}

// shipped is something that ships with lab and has a name.
type shipped struct {
	id   string
	load func() ([]Need, error)
}

// Needs resolves names and paths. A name stands for every preset, scenario, error and workshop that has it.
func Needs(arguments []string, options runner.LoadOptions) ([]Need, error) {
	catalogue, err := allShipped(options)
	if err != nil {
		return nil, err
	}
	var needs []Need
	for _, argument := range arguments {
		found, err := resolve(argument, catalogue, options)
		if err != nil {
			return nil, err
		}
		needs = append(needs, found...)
	}
	return needs, nil
}

// Everything returns the names of all that ships with lab.
func Everything() ([]string, error) {
	catalogue, err := allShipped(runner.LoadOptions{})
	return ids(catalogue), err
}

func ids(catalogue []shipped) []string {
	var names []string
	for _, item := range catalogue {
		names = append(names, item.id)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func resolve(argument string, catalogue []shipped, options runner.LoadOptions) (needs []Need, err error) {
	for _, item := range catalogue {
		if item.id != argument {
			continue
		}
		found, err := item.load()
		if err != nil {
			return nil, err
		}
		needs = append(needs, found...)
	}
	if len(needs) == 0 {
		if needs, err = onDisk(argument, options); err != nil {
			return nil, err
		}
	}
	if len(needs) == 0 {
		return nil, problem.Unknown("preset, scenario, error, workshop or file", argument, ids(catalogue))
	}
	for i := range needs {
		needs[i].Name = argument
	}
	return needs, nil
}
