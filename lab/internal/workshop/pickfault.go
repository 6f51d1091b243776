package workshop

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"flinklab/lab/internal/explain"
	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/repro"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/spec"
)

// faultHash ranks an entry for a seed. The lowest is picked, so a new entry changes the fault of few seeds.
func faultHash(seed, id string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(seed+"\x00"+id)))
}

// idsInSeedOrder returns the catalogue's IDs, sorted by faultHash.
func idsInSeedOrder(seed string) ([]string, error) {
	catalogue, err := explain.Shipped()
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, entry := range catalogue.Entries {
		ids = append(ids, entry.ID)
	}
	slices.SortFunc(ids, func(a, b string) int { return cmp.Compare(faultHash(seed, a), faultHash(seed, b)) })
	return ids, nil
}

func pickRecipe(seed string, all bool) (*repro.Recipe, error) {
	ids, err := idsInSeedOrder(seed)
	if err != nil {
		return nil, err
	}
	usual, err := labfile.Resolve(spec.Lab{}, labfile.Overrides{})
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		// An entry that has no recipe can be explained, but not caused.
		if recipe, err := repro.Load(id, labfile.Overrides{}); err == nil && (all || needsOnly(recipe, usual)) {
			return recipe, nil
		}
	}
	return nil, errors.New("the catalogue has no fault for a drill")
}

// needsOnly reports whether a recipe runs with what was fetched for the usual lab, as it must with no network.
func needsOnly(recipe *repro.Recipe, usual spec.Lab) bool {
	fetches := func(step runner.Step) bool {
		return step.Submit != nil || step.Error != nil && step.Error.Submit != nil ||
			step.Change != nil && (len(step.Change.Add) > 0 || step.Change.Connector != "")
	}
	flink := recipe.Lab.Flink
	return flink.Version == usual.Flink.Version && recipe.Lab.Kafka.Version == usual.Kafka.Version &&
		flink.Connector == usual.Flink.Connector && len(flink.Jars) == 0 &&
		!slices.ContainsFunc(recipe.Needs(), fetches)
}
