//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"flinklab/lab/internal/runner"
)

// One scenario uses every verb, over TLS. The program that runs it has the race detector, and exits 66 after a race.
func TestQuickEveryVerbWithTheRaceDetector(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	folder := filepath.Join(os.Getenv("REPO"), "lab", "e2e", "testdata", "verbs")
	scenario, err := runner.LoadScenario(folder, runner.LoadOptions{})
	s.Check(err)
	for field := range reflect.TypeFor[runner.Step]().Fields() {
		verb, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		used := slices.ContainsFunc(scenario.Steps, func(step runner.Step) bool { return step.Verb() == verb })
		if field.Type.Kind() == reflect.Pointer && !used {
			t.Errorf("%s has no %s step", scenario.Path, verb)
		}
	}

	program := filepath.Join(s.Dir, "lab-race")
	s.Run("env", "CGO_ENABLED=1", "go", "-C", os.Getenv("REPO"), "build", "-race", "-o", program, "./lab")
	s.Run(program, "run", folder)
	s.Gone()
}
