//go:build e2e

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flinklab/scenarios"
)

// control is one change to a shipped scenario's pipeline or lab that must make it fail, with failure in the report.
type control struct{ file, old, changed, failure string }

func controls() map[string]control {
	return map[string]control{
		"acls": {
			"scenario.yaml", "{topic: orders, allow: [read]}\nsteps", "{topic: '*'}\nsteps", "no error with",
		},
		"basic": {
			"filter.sql", "amount >= 100", "amount >= 99", "1 unexpected",
		},
		"datastream-job": {
			"job/src/main/java/example/UpperCaseItems.java", "toUpperCase", "toLowerCase", "2 unexpected",
		},
		"exactly-once-broker": {
			"pipeline.sql", "'exactly-once'", "'none'", "duplicated",
		},
		"exactly-once-taskmanager": {
			"pipeline.sql", "'exactly-once'", "'at-least-once'", "3 duplicated",
		},
		"join": {
			"scenario.yaml", "INTERVAL '15' MINUTE", "INTERVAL '16' MINUTE", "1 unexpected",
		},
		"kdc-outage": {
			"scenario.yaml", "{kill: kdc}", "{restart: kdc}", "no error with",
		},
		"kerberos-csv": {
			"tables.sql", "item_id BIGINT", "item_id DOUBLE", "1 unexpected",
		},
		"kerberos-options": {
			"scenario.yaml",
			"'properties.security.protocol' = 'SASL_PLAINTEXT',\n" +
				"          'properties.sasl.kerberos.service.name' = 'kafka') */",
			"'properties.security.protocol' = 'SASL_PLAINTEXT') */",
			"No serviceName defined",
		},
		"metadata-columns": {
			"scenario.yaml",
			"SELECT sensor, level, headers, sent FROM",
			"SELECT sensor, level, headers, CURRENT_TIMESTAMP FROM",
			"3 unexpected",
		},
		"postgres-lookup": {
			"pipeline.sql", " PRIMARY KEY NOT ENFORCED", "", "duplicate key",
		},
		"production-hosts": {
			"scenario.yaml", "mq1.corp.example:21007, mq2.corp.example:21007", "mq3.corp.example:21007", "bootstrap",
		},
		"sasl-plain-json": {
			"tables.sql", "'earliest-offset'", "'latest-offset'", "3 missing",
		},
		"savepoint-restore": {
			"scenario.yaml", "{text: *job, from: upgrade}", "{text: *job}", "3 unexpected",
		},
		"table-api-job": {
			"job/src/main/java/example/PrintItems.java", "ts TIMESTAMP(3)", "ts TIMESTAMP(0)", "did not print",
		},
		"upsert-kafka": {
			"scenario.yaml", "SUM(balance)", "COUNT(balance)", "2 unexpected",
		},
		"windows-late-data": {
			"scenario.yaml", "clicked - INTERVAL '10' SECOND", "clicked", "2 unexpected",
		},
	}
}

const quickControl = "exactly-once-taskmanager"

func TestQuickExactlyOnceAndItsControl(t *testing.T) {
	t.Parallel()
	t.Run("as shipped", func(t *testing.T) {
		t.Parallel()
		got := newSandbox(t).Try("lab", "run", quickControl)
		reportHas(t, got.Stdout+got.Stderr, "restarted, and read 3 records again", "PASS "+quickControl)
	})
	checkControlFails(t, quickControl)
}

func TestFullEveryShippedScenarioHasAControlThatFails(t *testing.T) {
	t.Parallel()
	for _, scenario := range labList(t, "scenarios") {
		if scenario.ID != quickControl {
			checkControlFails(t, scenario.ID)
		}
	}
}

func TestQuickAWrongExpectedRecordFailsWithADiff(t *testing.T) {
	t.Parallel()
	report := runChanged(t, "basic", control{file: "alerts.jsonl", old: "250.75", changed: "250.57"})
	reportHas(t, report, "1 missing", "1 unexpected", "250.57", "250.75")
}

// checkControlFails runs a shipped scenario's control in a subtest.
func checkControlFails(t *testing.T, id string) {
	t.Run(id, func(t *testing.T) {
		t.Parallel()
		c, found := controls()[id]
		if !found {
			t.Fatal("it has no control")
		}
		reportHas(t, runChanged(t, id, c), c.failure)
	})
}

// runChanged runs a copy of a shipped scenario with one text replaced, which must fail, and returns its report.
func runChanged(t *testing.T, id string, c control) string {
	t.Helper()
	s := newSandbox(t)
	folder, err := fs.Sub(scenarios.FS, id)
	s.Check(err)
	s.Check(os.CopyFS(filepath.Join(s.Dir, "copy"), folder))
	text, err := fs.ReadFile(folder, c.file)
	s.Check(err)
	if !strings.Contains(string(text), c.old) {
		t.Fatalf("%s lacks %q", c.file, c.old)
	}
	s.Write(filepath.Join("copy", c.file), strings.Replace(string(text), c.old, c.changed, 1))
	got := s.Try("lab", "run", "copy")
	if got.Code != 1 {
		t.Fatalf("exit code %d, want 1\n%s%s", got.Code, got.Stdout, got.Stderr)
	}
	s.Gone()
	reportHas(t, got.Stdout+got.Stderr, "copy/scenario.yaml:")
	return got.Stdout + got.Stderr
}
