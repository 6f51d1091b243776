package runner

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/versions"
	"flinklab/lab/internal/yamldoc"
)

// Matrix says under which settings scenarios are to run. Its zero value is each one's own.
type Matrix struct {
	Flink, Kafka []string
	Preset       string
	// Allow lists further folders that the scenarios may read.
	Allow []string
	// Shared says that they are to run in a lab that is up.
	Shared bool
}

// Case is one scenario on one pair of versions.
type Case struct {
	// Scenario is nil if the versions cannot work together.
	Scenario *Scenario
	// Result is what to report if the case does not run.
	Result Result
}

// Load reads and checks every case of the scenarios that the arguments name,
// and reports the problems of all of them at once.
func (m Matrix) Load(arguments []string) (cases []Case, err error) {
	pairs, err := m.Pairs()
	if err != nil {
		return nil, err
	}
	var problems []error
	for _, argument := range arguments {
		found, err := FindScenarios(argument)
		problems = append(problems, err)
		for _, name := range found {
			loaded, err := m.load(name, pairs)
			cases, problems = append(cases, loaded...), append(problems, err)
		}
	}
	return cases, errors.Join(problems...)
}

// Pairs puts every Flink version with every Kafka version, and refuses one that is unknown.
func (m Matrix) Pairs() (pairs []labfile.Overrides, err error) {
	flinks, badFlink := exact(m.Flink, func(v string) (string, error) {
		release, err := versions.FindFlink(v)
		return release.Version, err
	})
	kafkas, badKafka := exact(m.Kafka, func(v string) (string, error) {
		release, err := versions.FindKafka(v)
		return release.Version, err
	})
	for _, flink := range flinks {
		for _, kafka := range kafkas {
			pairs = append(pairs, labfile.Overrides{Preset: m.Preset, Flink: flink, Kafka: kafka})
		}
	}
	return pairs, errors.Join(badFlink, badKafka)
}

// exact returns each release that is named, once. For none it returns "", the scenario's own.
func exact(names []string, find func(string) (string, error)) (releases []string, err error) {
	for _, name := range names {
		name = strings.TrimSpace(name)
		if name == "" {
			continue
		}
		release, err := find(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(releases, release) {
			releases = append(releases, release)
		}
	}
	if len(releases) == 0 {
		return []string{""}, nil
	}
	return releases, nil
}

// load blames the versions for a failure only if the scenario loads on others.
func (m Matrix) load(name string, pairs []labfile.Overrides) ([]Case, error) {
	cases, errs := make([]Case, len(pairs)), make([]error, len(pairs))
	var loaded *Scenario
	for i, pair := range pairs {
		cases[i].Scenario, errs[i] = LoadScenario(name, LoadOptions{Overrides: pair, Allow: m.Allow})
		if errs[i] == nil {
			loaded, cases[i].Result = cases[i].Scenario, newResult(cases[i].Scenario)
		}
	}
	if loaded == nil {
		return nil, errs[0]
	}
	for i, err := range errs {
		if err != nil {
			cases[i].Result = impossible(loaded, pairs[i], err)
		}
	}
	if m.Shared {
		return cases, checkShared(loaded)
	}
	return cases, nil
}

func impossible(scenario *Scenario, pair labfile.Overrides, why error) Result {
	result := newResult(scenario)
	result.Lab = Lab{Flink: cmp.Or(pair.Flink, result.Lab.Flink), Kafka: cmp.Or(pair.Kafka, result.Lab.Kafka)}
	result.Status = Impossible
	result.Failure = &Failure{Kind: problem.BadInput, Message: why.Error(), Next: problem.Of(why).Next}
	// The versions are to blame, so a line of the file would mislead.
	if invalid, ok := errors.AsType[*yamldoc.Error](why); ok {
		result.Failure.Message, result.Failure.Next = invalid.First()
	}
	return result
}
