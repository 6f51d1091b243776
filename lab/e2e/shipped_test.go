//go:build e2e

package e2e

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"flinklab/scenarios"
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

// failsWhenChanged runs a copy of a shipped scenario with one text replaced, and returns its report.
func failsWhenChanged(t *testing.T, id, file, old, changed string) string {
	t.Helper()
	s := newSandbox(t)
	folder, err := fs.Sub(scenarios.FS, id)
	s.Check(err)
	s.Check(os.CopyFS(filepath.Join(s.Dir, "copy"), folder))
	text, err := fs.ReadFile(folder, file)
	s.Check(err)
	s.Write(filepath.Join("copy", file), strings.Replace(string(text), old, changed, 1))
	got := s.Try("lab", "run", "copy")
	if got.Code != 1 {
		t.Fatalf("exit code %d, want 1\n%s%s", got.Code, got.Stdout, got.Stderr)
	}
	s.Gone()
	return got.Stdout + got.Stderr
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

func TestQuickAWrongExpectedRecordFailsWithADiff(t *testing.T) {
	t.Parallel()
	report := failsWhenChanged(t, "basic", "alerts.jsonl", "250.75", "250.57")
	reportHas(t, report, "copy/scenario.yaml:", "1 missing", "1 unexpected", "250.57", "250.75")
}

func TestFullShippedScenarios(t *testing.T) {
	t.Parallel()
	for _, scenario := range labList(t, "scenarios") {
		if scenario.ID != "basic" && !slices.Contains(referenceScenarios(), scenario.ID) {
			passes(t, scenario.ID)
		}
	}
}

func TestFullEveryPreset(t *testing.T) {
	t.Parallel()
	for _, preset := range labList(t, "presets") {
		passes(t, "basic", "--preset", preset.ID)
	}
}

// Versions of like age are paired, so that each runs without the full product. The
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
		passes(t, "basic", "--preset", "kerberos-ssl", "--flink", flink[min(i, len(flink)-1)], "--kafka", kafka[min(i, len(kafka)-1)])
	}
}

func TestFullALowerGuaranteeShowsDuplicates(t *testing.T) {
	t.Parallel()
	report := failsWhenChanged(t, "exactly-once-taskmanager", "pipeline.sql", "'exactly-once'", "'at-least-once'")
	reportHas(t, report, "3 duplicated")
}
