//go:build e2e

package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

// listed is a row of `lab list --json`.
type listed struct {
	ID, Product, Version string
	Tested               bool
}

func labList(t *testing.T, what string) []listed {
	t.Helper()
	s := newSandbox(t)
	var rows []listed
	s.Check(json.Unmarshal([]byte(s.Lab("list", what, "--json")), &rows))
	if len(rows) == 0 {
		t.Fatalf("lab lists no %s", what)
	}
	return rows
}

// passes runs a scenario in a subtest, and checks that it leaves nothing behind.
func passes(t *testing.T, args ...string) {
	t.Helper()
	t.Run(strings.Join(args, " "), func(t *testing.T) {
		t.Parallel()
		s := newSandbox(t)
		s.Lab(append([]string{"run"}, args...)...)
		s.Gone()
	})
}

func reportHas(t *testing.T, report string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(report, want) {
			t.Errorf("%q is not in the report:\n%s", want, report)
		}
	}
}

func referenceScenarios() []string { return []string{"sasl-plain-json", "kerberos-csv"} }

func TestQuickReferenceScenarios(t *testing.T) {
	t.Parallel()
	for _, id := range referenceScenarios() {
		passes(t, id)
	}
}

func TestFullShippedScenarios(t *testing.T) {
	t.Parallel()
	for _, scenario := range labList(t, "scenarios") {
		testedElsewhere := append(referenceScenarios(), "basic", quickControl)
		if !slices.Contains(testedElsewhere, scenario.ID) {
			passes(t, scenario.ID)
		}
	}
}

func TestFullEveryPreset(t *testing.T) {
	t.Parallel()
	for _, preset := range labList(t, "presets") {
		if preset.ID != "kerberos" { // TestFullCycles has that one
			passes(t, "basic", "--preset", preset.ID)
		}
	}
}

// Versions of similar age are paired, so that each one runs without testing every combination. The
// preset is the one with the most parts that depend on the version.
func TestFullEveryTestedVersion(t *testing.T) {
	t.Parallel()
	tested := map[string][]string{}
	for _, row := range labList(t, "versions") {
		if row.Tested {
			tested[row.Product] = append(tested[row.Product], row.Version)
		}
	}
	flink, kafka := tested["flink"], tested["kafka"]
	for i := range max(len(flink), len(kafka), 1) {
		flinkVersion, kafkaVersion := flink[min(i, len(flink)-1)], kafka[min(i, len(kafka)-1)]
		passes(t, "basic", "--preset", "kerberos-ssl", "--flink", flinkVersion, "--kafka", kafkaVersion)
	}
}
