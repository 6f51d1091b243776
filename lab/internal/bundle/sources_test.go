package bundle

import (
	"os"
	"path/filepath"
	"testing"

	"flinklab/lab/internal/runner"
)

func TestTheJobOfAnErrorStepIsNeeded(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"job/pom.xml": "<project/>",
		"fails.yaml":  "steps:\n  - error: {contains: Oops, submit: {source: job}}\n  - error: {contains: Oops}\n",
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	needs, err := Needs([]string{"fails.yaml"}, runner.LoadOptions{})
	if err != nil || len(needs) != 1 || len(needs[0].Jobs) != 1 {
		t.Fatalf("got %+v, %v; want one job", needs, err)
	}
}
