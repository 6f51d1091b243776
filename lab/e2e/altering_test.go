//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/stack"
)

const alteredLab = `
lab:
  preset: plaintext
  kafka: {topics: [numbers, copies]}
steps:
`

// The verbs that break or change a lab cannot share a lab through `lab run`, so this test attaches to one itself.
func TestFullStepsThatAlterALab(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	load := func(steps string) *runner.Scenario {
		scenario, err := runner.LoadScenario(s.Write("steps.yaml", alteredLab+steps), runner.LoadOptions{})
		s.Check(err)
		return scenario
	}
	host, err := stack.Open(t.Context())
	s.Check(err)
	host.Home = s.Home
	lab, err := host.Up(t.Context(), "altered", load("- cancel:").Lab, stack.UpOptions{})
	s.Check(err)
	run := runner.Attach(host, lab)
	defer run.Close(t.Context())

	runAndCheck := func(steps, failure string) {
		_, err := run.Do(t.Context(), load(steps).Steps)
		if (err == nil) != (failure == "") || err != nil && !strings.Contains(err.Error(), failure) {
			t.Fatalf("%s\ngot %v, want %q", steps, err, failure)
		}
		s.Check(run.CancelJobs(t.Context()))
	}
	for _, c := range []struct{ steps, failure string }{
		{`- exec: {service: kafka1, run: 'echo $((6 * 7))', prints: ["42"]}`, ""},
		{`- exec: {service: kafka1, run: 'echo 41', prints: ["42"]}`, `did not print "42"`},
		{`- exec: {service: kafka1, run: exit 3}`, "status 3"},
		{`- submit: steps.yaml`, "is not a jar"},
		{`- change: {remove: [lib/absent-*.jar]}`, "no file matches"},
		{`- change: {replace: {file: conf/config.yaml, old: absent, new: present}}`, "does not contain"},
		{`
- sql: |
    CREATE TABLE numbers (n INT) WITH (
      'connector' = 'kafka', 'topic' = 'numbers', 'format' = 'json', 'scan.startup.mode' = 'earliest-offset', ${kafka});
    CREATE TABLE copies WITH ('topic' = 'copies') LIKE numbers
- change: {services: [sql-client], remove: [lib/flink-sql-connector-kafka-*.jar], write: {conf/note.txt: hello}}
- exec: {service: sql-client, run: cat /opt/flink/conf/note.txt, prints: [hello]}
- error: {sql: SELECT * FROM numbers, contains: "factory for identifier 'kafka'"}
- change: {services: [sql-client], connector: sql, config: {execution.checkpointing.interval: 1 s}}
- sql: INSERT INTO copies SELECT * FROM numbers
- fault: {pause: taskmanager1}
- produce: {topic: numbers, records: [{n: 1}]}
- expect: {topic: copies, records: []}
- fault: {resume: taskmanager1}
- expect: {topic: copies, records: [{n: 1}]}
- query: {sql: SELECT * FROM copies, rows: [[1]]}
- fault: {cut: taskmanager1}
- produce: {topic: numbers, records: [{n: 2}]}
- expect: {topic: copies, records: []}
- fault: {reconnect: taskmanager1}
- checkpoint: {within: 3m}
- query: {sql: SELECT DISTINCT n FROM copies, rows: [[1], [2]]}
- cancel:
- checkpoint:`, "no job is running"},
		// A job that does not come back from a fault fails the scenario.
		{`
- sql: SET 'restart-strategy.type' = 'none'; INSERT INTO copies SELECT * FROM numbers
- fault: {restart: taskmanager1}
- expect: {topic: other, records: [never], within: 1h}`, "failed on"},
	} {
		runAndCheck(c.steps, c.failure)
	}

	// A wait ends when a service dies without a fault step.
	s.Check(lab.Faults.Kill(t.Context(), "taskmanager1"))
	runAndCheck(`- expect: {topic: other, records: [never], within: 1h}`, "taskmanager1 exited")
}
