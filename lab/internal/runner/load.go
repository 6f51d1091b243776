package runner

import (
	"io/fs"
	"os"
	"path"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/yamldoc"
	"flinklab/scenarios"
)

// LoadOptions say how to load a scenario.
type LoadOptions struct {
	labfile.Overrides
	// Allow lists folders that it may read, besides its own and the working directory.
	Allow []string
}

// LoadScenario reads and checks a shipped scenario, a scenario file, or a folder's
// scenario.yaml. A shipped name wins over a folder of that name, which is ./name.
func LoadScenario(nameOrPath string, options LoadOptions) (*Scenario, error) {
	scenario := &Scenario{}
	d, err := decodeScenario(nameOrPath, options.Allow, scenario)
	if err != nil {
		return nil, err
	}
	d.CheckVersion(&scenario.Version)
	labfile.ResolveIn(d, &scenario.Lab, options.Overrides)
	CheckSteps(d, scenario.Lab, scenario.Steps)
	if len(scenario.Steps) == 0 {
		d.Report(&scenario.Steps, problem.Input("the scenario has no steps"))
	}
	if err := d.Err(); err != nil {
		return nil, err
	}
	scenario.Path, scenario.Reads = d.Name(), d.Reads()
	return scenario, nil
}

func decodeScenario(nameOrPath string, allow []string, scenario *Scenario) (*yamldoc.Document, error) {
	id, unknown := yamldoc.Choose("scenario", nameOrPath, shippedNames())
	if unknown == nil {
		scenario.ID = id
		return yamldoc.DecodeFS(scenarios.FS, path.Join(id, labfile.ScenarioFile), scenario)
	}
	file, err := labfile.FileOf(nameOrPath, labfile.ScenarioFile, unknown)
	if err != nil {
		return nil, err
	}
	scenario.ID = labfile.NameOf(file, labfile.ScenarioFile)
	return yamldoc.DecodeFile(file, allow, scenario)
}

// FindScenarios returns what to give LoadScenario for a command's argument. That is the argument
// itself, except that a folder with no scenario.yaml stands for every scenario below it.
func FindScenarios(argument string) ([]string, error) {
	if _, err := yamldoc.Choose("scenario", argument, shippedNames()); err == nil {
		return []string{argument}, nil
	}
	if info, err := os.Stat(argument); err != nil || !info.IsDir() {
		return []string{argument}, nil //nolint:nilerr // LoadScenario says what is wrong with it
	}
	if file, ok := labfile.UsualFile(argument, labfile.ScenarioFile); ok {
		return []string{file}, nil
	}
	files, err := labfile.FindFiles(argument)
	var found []string
	for _, file := range files {
		if file.Kind == labfile.KindScenario {
			found = append(found, file.Path)
		}
	}
	if err == nil && len(found) == 0 {
		err = problem.Input("the folder %s holds no scenario", argument).
			Try("A scenario is a %s, or another YAML file with steps.", labfile.ScenarioFile)
	}
	return found, err
}

// ShippedScenarios lists the scenarios that ship with lab.
func ShippedScenarios() ([]labfile.Listing, error) {
	var listings []labfile.Listing
	for _, id := range shippedNames() {
		var scenario Scenario
		if _, err := yamldoc.DecodeFS(scenarios.FS, path.Join(id, labfile.ScenarioFile), &scenario); err != nil {
			return nil, err
		}
		listings = append(listings, labfile.Listing{ID: id, Title: scenario.Title})
	}
	return listings, nil
}

func shippedNames() []string {
	names, _ := fs.Glob(scenarios.FS, "*/"+labfile.ScenarioFile) // fails only for a malformed pattern
	for i, name := range names {
		names[i] = path.Dir(name)
	}
	return names
}
