//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/stack"
	"flinklab/scenarios"
)

const verdictsLab = `
lab:
  preset: kerberos
  flink: {version: %s, taskmanagers: 2, slots: 3}
steps:
- produce: {topic: @in, partitions: 1, records: []}
- produce: {topic: @mid, partitions: 1, records: []}
- produce: {topic: @out, partitions: 1, records: []}
- sql: |
    CREATE TABLE src (id INT, amount INT) WITH (
      'connector' = 'kafka', 'topic' = '@in', 'format' = 'json', 'scan.startup.mode' = 'earliest-offset', ${kafka});
    CREATE TABLE mid WITH ('topic' = '@mid') LIKE src;
    CREATE TABLE snk WITH ('topic' = '@out') LIKE src
`

func TestQuickVerdicts(t *testing.T) { checkVerdicts(t, "2.2.1") }

func TestFullVerdictsOnFlink117(t *testing.T) { checkVerdicts(t, "1.17.1") }

// checkVerdicts runs the cases one after another in one lab. Some break the lab, so `lab run` would not share it.
func checkVerdicts(t *testing.T, flink string) {
	t.Parallel()
	s := newSandbox(t)
	cases, err := txtar.ParseFile("testdata/verdicts/cases.txtar")
	s.Check(err)
	pom, err := fs.ReadFile(scenarios.FS, "datastream-job/job/pom.xml")
	s.Check(err)
	java, err := os.ReadFile("testdata/verdicts/Copy.java")
	s.Check(err)
	s.Write("job/pom.xml", string(pom))
	s.Write("job/src/main/java/example/Copy.java", string(java))
	load := func(steps string) *runner.Scenario {
		scenario, err := runner.LoadScenario(s.Write("case.yaml", steps), runner.LoadOptions{})
		s.Check(err)
		return scenario
	}
	host, err := stack.Open(t.Context())
	s.Check(err)
	host.Home = s.Home
	var lab *stack.Lab
	for i, c := range cases.Files {
		// The dot is there because metrics spell it differently.
		text := strings.ReplaceAll(fmt.Sprintf(verdictsLab, flink)+string(c.Data), "@", fmt.Sprintf("case%d.", i))
		scenario := load(text)
		if lab == nil {
			lab, err = host.Up(t.Context(), "verdicts", scenario.Lab, stack.UpOptions{})
			s.Check(err)
		}
		t.Run(c.Name, func(t *testing.T) {
			run := runner.Attach(host, lab)
			defer run.Close(t.Context())
			results, err := run.Do(t.Context(), scenario.Steps)
			if err == nil {
				results = append(results, run.Finish(t.Context()))
				err = results[len(results)-1].Failure.Err()
			}
			checkVerdict(t, text, results, err)
			err = lab.Flink().CancelAll(t.Context())
			if lab.Containers.Alive(t.Context()) != nil {
				_, err = host.Up(t.Context(), "verdicts", scenario.Lab, stack.UpOptions{})
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
}

func checkVerdict(t *testing.T, text string, results []runner.StepResult, err error) {
	t.Helper()
	wanted := func(key string) string {
		if m := regexp.MustCompile(`(?m)^# ` + key + `: (.*)`).FindStringSubmatch(text); m != nil {
			return m[1]
		}
		return ""
	}
	var notes string
	for _, result := range results {
		notes += strings.Join(result.Notes, "\n") + "\n"
	}
	notes = strings.TrimSpace(notes)
	failure := wanted("fails")
	if (err == nil) != (failure == "") || err != nil && !strings.Contains(err.Error(), failure) {
		t.Errorf("got %v, want %s\n%s", err, cmp.Or(failure, "a pass"), notes)
	}
	if !strings.Contains(notes, wanted("notes")) {
		t.Errorf("no note has %q:\n%s", wanted("notes"), notes)
	}
	if strings.Contains(text, "\n# certain\n") && strings.Contains(notes, "of quiet") {
		t.Errorf("a check was not certain:\n%s", notes)
	}
}
