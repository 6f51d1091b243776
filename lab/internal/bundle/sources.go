package bundle

import (
	"errors"
	"io/fs"
	"os"

	"flinklab/lab/internal/explain"
	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/repro"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/workshop"
)

func allShipped(options runner.LoadOptions) ([]shipped, error) {
	var all []shipped
	add := func(id string, load func(string, runner.LoadOptions) ([]Need, error)) {
		all = append(all, shipped{id, func() ([]Need, error) { return load(id, options) }})
	}
	for _, preset := range labfile.Presets() {
		add(preset.ID, ofLab)
	}
	scenarios, err := runner.ShippedScenarios()
	if err != nil {
		return nil, err
	}
	for _, scenario := range scenarios {
		add(scenario.ID, ofScenario)
	}
	catalogue, err := explain.Shipped()
	if err != nil {
		return nil, err
	}
	for _, entry := range catalogue.Entries {
		add(entry.ID, ofError)
	}
	for _, name := range workshop.ShippedNames() {
		add(name, ofWorkshop)
	}
	return all, nil
}

// onDisk returns the needs of a file, or of all files in a folder. A path that does not exist has none.
func onDisk(path string, options runner.LoadOptions) ([]Need, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	files := []labfile.Found{{Path: path, Kind: labfile.KindOf(path)}}
	if err == nil && info.IsDir() {
		if files, err = labfile.FindFiles(path); err == nil && len(files) == 0 {
			err = problem.Input("%s holds no lab file, scenario or workshop", path)
		}
	}
	if err != nil {
		return nil, err
	}
	var needs []Need
	for _, file := range files {
		found, err := ofFile(file, options)
		if err != nil {
			return nil, err
		}
		needs = append(needs, found...)
	}
	return needs, nil
}

func ofFile(file labfile.Found, options runner.LoadOptions) ([]Need, error) {
	switch file.Kind {
	case labfile.KindScenario:
		return ofScenario(file.Path, options)
	case labfile.KindWorkshop:
		return ofWorkshop(file.Path, options)
	case labfile.KindRepro:
		return nil, nil // only shipped errors can be run, and those go by name
	}
	return ofLab(file.Path, options)
}

func ofLab(presetOrFile string, options runner.LoadOptions) ([]Need, error) {
	lab, _, err := labfile.Load(presetOrFile, options.Overrides)
	return []Need{{Lab: lab}}, err
}

func ofScenario(nameOrPath string, options runner.LoadOptions) ([]Need, error) {
	scenario, err := runner.LoadScenario(nameOrPath, options)
	if err != nil {
		return nil, err
	}
	return ofSteps(scenario.Lab, scenario.Steps)
}

func ofError(id string, options runner.LoadOptions) ([]Need, error) {
	recipe, err := repro.Load(id, options.Overrides)
	if err != nil {
		return nil, err
	}
	return ofSteps(recipe.Lab, recipe.Needs())
}

// ofWorkshop gives each of a workshop's labs all of its steps, since a reset may replay any in any.
func ofWorkshop(nameOrPath string, _ runner.LoadOptions) ([]Need, error) {
	w, err := workshop.Load(nameOrPath)
	if err != nil {
		return nil, err
	}
	var steps []runner.Step
	for _, lesson := range w.Lessons {
		steps = append(steps, lesson.Steps()...)
	}
	var needs []Need
	for _, lab := range w.Labs() {
		found, err := ofSteps(lab, steps)
		if err != nil {
			return nil, err
		}
		needs = append(needs, found...)
	}
	return needs, nil
}

func ofSteps(lab spec.Lab, steps []runner.Step) ([]Need, error) {
	need := Need{Lab: lab}
	for _, step := range steps {
		jars, err := step.Jars(lab)
		if err != nil {
			return nil, err
		}
		need.Jars = append(need.Jars, jars...)
		if source := step.JobSource(); !source.IsZero() {
			need.Jobs = append(need.Jobs, source)
		}
	}
	return []Need{need}, nil
}
