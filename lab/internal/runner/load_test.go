package runner

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/testkit"
	"flinklab/lab/internal/workdir"
)

func loadSteps(t *testing.T, steps string) (*Scenario, error) {
	t.Helper()
	testkit.InFolder(t, "scenario.yaml", "steps:\n"+steps, "job.jar", "", "job/pom.xml", "", "empty/x", "",
		"two.sql", "\xef\xbb\xbf-- first\r\nSELECT ';';\r\n\r\nSELECT 2",
		"open.sql", "SELECT 1;\nSELECT 'x", "array.json", "[\n{}\n]")
	return LoadScenario("scenario.yaml", LoadOptions{})
}

func TestShippedScenariosLoad(t *testing.T) {
	listings, err := ShippedScenarios()
	testkit.Must(t, err)
	testkit.Equal(t, len(listings) > 0, true)
	for _, listing := range listings {
		scenario, err := LoadScenario(listing.ID, LoadOptions{})
		testkit.Must(t, err)
		testkit.Equal(t, scenario.ID, workdir.NameFrom(listing.ID))
		testkit.Equal(t, scenario.Title != "", true)
	}
}

func TestStatementsKnowTheirLines(t *testing.T) {
	scenario, err := loadSteps(t, "- sql: SELECT 0\n"+
		"- name: block\n  sql: |\n    SELECT 1;\n\n    SELECT 2;\n"+
		"- sql: {file: two.sql}")
	testkit.Must(t, err)
	var got []string
	for _, step := range scenario.Steps {
		got = append(got, step.Verb()+" "+step.At.String())
		for _, statement := range step.SQL.Statements {
			got = append(got, statement.At.String()+" "+statement.Text)
		}
	}
	testkit.Equal(t, got, []string{
		"sql scenario.yaml:2", "scenario.yaml:2 SELECT 0",
		"sql scenario.yaml:3", "scenario.yaml:5 SELECT 1", "scenario.yaml:7 SELECT 2",
		"sql scenario.yaml:8", "two.sql:2 SELECT ';'", "two.sql:4 SELECT 2",
	})
	testkit.Equal(t, scenario.Reads, []string{"two.sql"})
}

const everyVerb = `
- produce:
    topic: a
    records:
      - {z: 9007199254740993, a: 1.10, s: "1", zip: 007, t: True, n: ~, day: 2024-01-02, html: <b>, l: [1]}
      - x,1.50
- expect: {topic: a, records: "one\n\ntwo\n", settle: 0s, within: 1 min}
- expect: {topic: a, records: []}
- query: {sql: SELECT 1, changelog: true, rows: [[+I, 1.50, a], [-U, null, "2"]]}
- query: {sql: SELECT 1, rows: []}
- checkpoint
- savepoint: before
- cancel:
- submit: {source: job, from: before, args: [--n, 1.0]}
- error: Boom
- exec: {service: KDC, run: ls}
- change: {services: [taskmanagers, taskmanager1, jobmanager], config: {a: null, b: 1.0}, remove: lib/x*.jar}
- fault: {rotateKey: flink}
`

func TestInlineValuesAndShortForms(t *testing.T) {
	scenario, err := loadSteps(t, everyVerb)
	testkit.Must(t, err)
	steps := scenario.Steps
	const object = `{"z":9007199254740993,"a":1.10,"s":"1","zip":"007","t":true,"n":null,` +
		`"day":"2024-01-02","html":"<b>","l":[1]}`
	testkit.Equal(t, steps[0].Produce.Records, Lines{object, "x,1.50"})
	two, none := Data{Records: Lines{"one", "two"}}, Data{Records: Lines{}}
	testkit.Equal(t, *steps[1].Expect, Expect{Topic: "a", Data: two, Within: time.Minute})
	testkit.Equal(t, *steps[2].Expect, Expect{Topic: "a", Data: none, Within: DefaultWithin, Settle: DefaultSettle})
	testkit.Equal(t, steps[3].Query.Rows, Rows{`["+I",1.50,"a"]`, `["-U",null,"2"]`})
	shortForms := []string{steps[5].Verb(), steps[6].Savepoint.Name, steps[7].Verb()}
	testkit.Equal(t, shortForms, []string{"checkpoint", "before", "cancel"})
	testkit.Equal(t, steps[8].Submit.Args, []string{"--n", "1.0"})
	testkit.Equal(t, steps[9].Error.Contains, []string{"Boom"})
	testkit.Equal(t, steps[10].Exec.Service, spec.KDC)
	testkit.Equal(t, steps[11].Change.Services, []string{"taskmanager1", spec.Jobmanager})
	testkit.Equal(t, steps[11].Change.Config, map[string]*string{"a": nil, "b": new("1.0")})
}

func TestAScenarioSurvivesSaving(t *testing.T) {
	scenario, err := loadSteps(t, everyVerb)
	testkit.Must(t, err)
	saved, err := yaml.Marshal(scenario)
	testkit.Must(t, err)
	testkit.Must(t, os.WriteFile("saved.yaml", saved, 0o600))
	again, err := LoadScenario("saved.yaml", LoadOptions{})
	testkit.Must(t, err)
	for i, step := range scenario.Steps {
		testkit.Equal(t, again.Steps[i].Verb(), step.Verb())
	}
	testkit.Equal(t, again.Steps[0].Produce, scenario.Steps[0].Produce)
	testkit.Equal(t, again.Steps[2].Expect, scenario.Steps[2].Expect)
	testkit.Equal(t, again.Steps[3].Query.Rows, scenario.Steps[3].Query.Rows)
	testkit.Equal(t, again.Steps[11].Change, scenario.Steps[11].Change)
}

func TestStepsThatAreRefused(t *testing.T) {
	for steps, want := range map[string]string{
		"":                            "no steps",
		"- prodce: {topic: a}":        `Did you mean "produce"?`,
		"- name: x":                   "no verb",
		"- {sql: SELECT 1, cancel: }": "has sql and cancel",
		"- sql: '-- nothing'":         "no statement",
		"- sql:":                      "needs one of: text, file",
		"- sql: {file: open.sql}":     "open.sql:2:",
		"- sql: {file: gone.sql}":     "gone.sql does not exist",
		"- sql: {file: job}":          "not a plain file",
		"- sql: |\n    SELECT 1;\n    X (${kafak})":                        "scenario.yaml:4:",
		"- sql: {text: X, from: s}":                                        "no earlier step",
		"- query: {sql: X}":                                                `needs "rows"`,
		"- query: {sql: X, rows: [[1]], changelog: true}":                  "must start with +I",
		"- produce: {records: [a]}":                                        `needs "topic"`,
		"- produce: {topic: a, record: [a]}":                               `Did you mean "records"?`,
		"- produce: {topic: a, records: [\"a\\nb\"]}":                      "one line",
		"- expect: {topic: a}":                                             "needs one of",
		"- expect: {topic: a, records: }":                                  "records: []",
		"- expect: {topic: a, records: [], file: two.sql}":                 "only one of",
		"- expect: {topic: a, records: [], within: 60}":                    "with a unit",
		"- expect: {topic: a, records: [], within: 0s}":                    "longer than 0",
		"- produce: {topic: a, generate: {count: 1, value: '${itn 1 2}'}}": `Did you mean "int"?`,
		"- produce: {topic: a, envelope: true, records: [{vaule: 1}]}":     `Did you mean "value"?`,
		"- produce: {topic: a, envelope: true, file: two.sql}":             "not JSON",
		"- expect: {topic: a, records: [], ordered: true, upsert: true}":   "has no order",
		"- produce: {topic: a, file: array.json}":                          "array.json:1: this JSON is spread",
		"- submit: {source: empty}":                                        "not a Maven project",
		"- error: {contains: ''}":                                          "is empty",
		"- error: {contains: []}":                                          "a text to look for",
		"- exec: {service: ports, run: ls}":                                "unknown service",
		"- fault: {kill: taskmanagr1}":                                     `Did you mean "taskmanager1"?`,
		"- fault: {kill: kdc, pause: kdc}":                                 "only one of",
		"- change: {services: kafka}":                                      "change needs",
		"- change: {write: {../x: y}}":                                     "service's folder",
		"- change: {remove: /etc/*}":                                       "service's folder",
		"- change: {services: kdc, config: {a: b}}":                        "either for Flink",
		"- change: {services: kafka, add: job.jar}":                        "only Flink's",
		"- acl: {grant: {topic: a}}":                                       "no authorizer",
	} {
		t.Run(steps, func(t *testing.T) {
			_, err := loadSteps(t, steps)
			testkit.Refused(t, err, want)
			if strings.Contains(err.Error(), "problems:") {
				t.Errorf("one mistake gave %v", err)
			}
		})
	}
}

func TestEveryProblemIsReportedAtOnce(t *testing.T) {
	_, err := loadSteps(t, "- fault: {kill: kafka2}\n- sqll: x\nlab: {preset: scrum}\ntitel: x")
	testkit.Refused(t, err, "4 problems", "scenario.yaml:2: unknown service", "scenario.yaml:3: unknown verb",
		"scenario.yaml:4: unknown preset", "scenario.yaml:5: unknown key")
}

func TestAScenarioReadsOnlyWhatItMay(t *testing.T) {
	testkit.InFolder(t, "private/x.jar", "secret", "private/pom.xml", "",
		"work/shared.jar", "shared", "own/job/pom.xml", "")
	private, err := filepath.Abs("private")
	testkit.Must(t, err)
	testkit.Must(t, os.Symlink(filepath.Join(private, "x.jar"), "own/link.jar"))
	testkit.Must(t, os.Symlink(filepath.Join(private, "x.jar"), "own/job/link"))
	testkit.Must(t, os.Symlink(private, "own/dir"))
	t.Chdir("work")
	load := func(text string, allow ...string) (*Scenario, error) {
		testkit.Must(t, os.WriteFile("../own/scenario.yaml", []byte(text), 0o600))
		return LoadScenario("../own", LoadOptions{Allow: allow})
	}
	for _, name := range []string{"../private/x.jar", filepath.Join(private, "x.jar"), "link.jar", "dir/x.jar"} {
		for _, form := range []string{
			"steps: [produce: {topic: a, file: 'NAME'}]", "steps: [sql: {file: 'NAME'}]", "steps: [submit: 'NAME']",
			"steps: [change: {add: 'NAME'}]", "{steps: cancel, lab: {flink: {jars: 'NAME'}}}",
			"{steps: cancel, lab: {flink: {containers: {jobmanager: {jars: 'NAME'}}}}}",
		} {
			text := strings.ReplaceAll(form, "NAME", name)
			_, err := load(text)
			testkit.Refused(t, err, "is outside", "--allow")
			_, err = load(text, private)
			testkit.Must(t, err)
		}
	}

	scenario, err := load("steps: [submit: ../work/shared.jar, submit: {source: job}]")
	testkit.Must(t, err)
	file, err := scenario.Steps[0].Submit.Jar.Open()
	testkit.Must(t, err)
	defer file.Close()
	text, _ := io.ReadAll(file)
	testkit.Equal(t, string(text), "shared")
	project, err := scenario.Steps[1].Submit.Source.FS()
	testkit.Must(t, err)
	if text, err := fs.ReadFile(project, "link"); err == nil {
		t.Errorf("read %q through a link in a project", text)
	}
}

func TestFindScenarios(t *testing.T) {
	testkit.InFolder(t, "t/a/scenario.yaml", "", "t/b.yml", "steps: [", "t/lab.yaml", "",
		"t/compose.yaml", "services: {}", "t/.git/c.yaml", "steps: []")
	found, err := FindScenarios("t")
	testkit.Must(t, err)
	testkit.Equal(t, found, []string{filepath.FromSlash("t/a/scenario.yaml"), filepath.FromSlash("t/b.yml")})
	_, err = LoadScenario("basik", LoadOptions{})
	testkit.Refused(t, err, `Did you mean "basic"?`)
}

func TestAScenarioIsKnownHoweverItIsWritten(t *testing.T) {
	for text, want := range map[string]labfile.Kind{
		"title: a\rsteps: [cancel]\r":         labfile.KindScenario,
		"  title: a\n  Steps: [cancel]":       labfile.KindScenario,
		`{"title": "a", "steps": ["cancel"]}`: labfile.KindScenario,
		"# \xb2\xe2\nsteps: [cancel]":         labfile.KindScenario,
		"{preset: scram}":                     labfile.KindLab,
		"services:\n  kafka: {steps: 1}":      "",
		"[steps, lab]":                        "",
	} {
		testkit.InFolder(t, "x.yaml", text)
		if got := labfile.KindOf("x.yaml"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAChangeCannotCutAServiceOff(t *testing.T) {
	testkit.InFolder(t, "s.yaml", `steps:
  - change: {config: {rest.port: 9999}}
  - change: {services: [kafka], config: {listeners: null}}
  - change: {config: {rest.port: null}}
`)
	_, err := LoadScenario("s.yaml", LoadOptions{})
	testkit.Refused(t, err, "2 problems", "s.yaml:2: lab sets rest.port", "s.yaml:3: lab sets listeners")
}
