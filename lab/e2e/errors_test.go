//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"flinklab/lab/internal/explain"
)

// referenceErrors are the entries that use the same versions as the two reference scenarios.
var referenceErrors = []string{
	"jaas-no-kafkaclient-entry", "missing-security-protocol", "login-module-unshaded",
	"jaas-escaped-quotes", "metadata-not-virtual", "bootstrap-localhost",
}

func TestQuickErrors(t *testing.T) {
	t.Parallel()
	for _, id := range referenceErrors {
		t.Run(id, func(t *testing.T) { reproduce(t, id) })
	}
}

func TestFullErrors(t *testing.T) {
	t.Parallel()
	catalogue, err := explain.Shipped()
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range catalogue.Entries {
		if !slices.Contains(referenceErrors, entry.ID) {
			t.Run(entry.ID, func(t *testing.T) { reproduce(t, entry.ID) })
		}
	}
}

// reproduce breaks and fixes a lab, and runs `lab explain` on the broken lab's logs.
func reproduce(t *testing.T, id string, flags ...string) {
	t.Parallel()
	s := newSandbox(t)
	logs := filepath.Join(s.Dir, "broken.log")
	output := s.Lab(append([]string{"repro", id, "--logs", logs}, flags...)...)
	catalogue, err := explain.Shipped()
	s.Check(err)
	entry, err := catalogue.Find(id)
	s.Check(err)
	for _, want := range []string{"Logged by ", entry.Error, "\nFixed: "} {
		if !strings.Contains(output, want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
	if !strings.Contains(output, "\n+++ fixed/") && !strings.Contains(output, "  Applied ") {
		t.Errorf("no fix in:\n%s", output)
	}
	var report explain.Report
	s.Check(json.Unmarshal([]byte(s.Lab("explain", "--json", logs)), &report))
	if len(report.Causes) == 0 || report.Causes[0].ID != id {
		t.Fatalf("its own logs are explained as %+v", report.Causes)
	}
	s.Gone()
	if os.Getenv("LAB_UPDATE") != "" && len(flags) == 0 {
		log, err := os.ReadFile(logs)
		s.Check(err)
		sample := filepath.Join("..", "internal", "explain", "testdata", id+".log")
		s.Check(os.WriteFile(sample, excerpt(string(log), report.Causes[0].Evidence), 0o600))
	}
}

// excerpt keeps the lines of evidence and a few after each, as a person might paste them.
func excerpt(log string, evidence []explain.Evidence) (kept []byte) {
	const following, widest = 12, 600
	for i, line := range strings.Split(log, "\n") {
		isNear := func(e explain.Evidence) bool { return e.Line <= i+1 && i+1 <= e.Line+following }
		if slices.ContainsFunc(evidence, isNear) {
			if _, message, prefixed := strings.Cut(line, "| "); prefixed {
				line = message
			}
			kept = append(kept, line[:min(len(line), widest)]+"\n"...)
		}
	}
	return kept
}
