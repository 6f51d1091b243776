package export

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/model"
	"flinklab/lab/internal/runner"
	"flinklab/lab/internal/services"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/sqltext"
	"flinklab/lab/internal/stack"
	"flinklab/lab/internal/workdir"
)

const labWithServices = `
services:
  postgres: {database: shop, password: hunter-two, init: [schema.sql, more/schema.sql]}
  web:
    image: example/web:1
    command: [serve, --port, "8080", --key, opensesame, "--user=${postgres.username}"]
    ready: check --pin 4711 && test -f /app/app.properties
    ports: [8080]
    secrets: [token]
    environment: {TOKEN: "${token}", DB_URL: "jdbc:postgresql://${postgres.name}:5432/shop", LICENCE: abracadabra}
    files: {/app/app.properties: app.properties, /app/run.py: run.py}
`

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		if err := create(filepath.Join(dir, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
}

// exporterOf returns an exporter for a lab that never ran. Its lab file is in dir.
func exporterOf(t *testing.T, dir string) *exporter {
	t.Helper()
	settings, _, err := labfile.Load(filepath.Join(dir, "lab.yaml"), labfile.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	lab := &model.Lab{Spec: settings, Dir: workdir.Dir(t.TempDir())}
	if err := services.Declare(lab); err != nil {
		t.Fatal(err)
	}
	return &exporter{
		lab:   &stack.Lab{Spec: settings, Model: lab, Dir: string(lab.Dir)},
		hider: testHider(), files: map[string][]byte{},
	}
}

func testHider() sqltext.Hider { return sqltext.Hider{Secrets: &sqltext.Secrets{}, Key: "key"} }

func TestExportedServicesHaveNoSecretsAndLoadAgain(t *testing.T) {
	source, out := t.TempDir(), t.TempDir()
	writeFiles(t, source, map[string]string{
		"lab.yaml": labWithServices, "schema.sql": "CREATE USER x PASSWORD 'abc';\n", "more/schema.sql": "SELECT 1;\n",
		"app.properties": "pin=old\n", "run.py": "print('swordfish')\n",
	})
	e := exporterOf(t, source)
	writeFiles(t, e.lab.Dir, map[string]string{"postgres/lab/init/002-schema.sql": "SELECT 'edited';\n"})
	e.edits = []workdir.Edit{
		{Name: "postgres/lab/init/002-schema.sql", Change: workdir.Modified},
		{Name: "postgres/lab/start.sh", Change: workdir.Modified},
	}
	exported, err := e.services()
	if err != nil {
		t.Fatal(err)
	}
	if steps, err := e.changes(t.Context()); err != nil || len(steps) > 0 {
		t.Fatal(steps, err)
	}
	step := runner.Step{SQL: &runner.SQL{Script: runner.Script{Text: "SHOW TABLES"}}}
	scenario := &runner.Scenario{Version: 1, Lab: spec.Lab{Services: exported}, Steps: []runner.Step{step}}
	if e.files[labfile.ScenarioFile], err = e.encode(scenario); err != nil {
		t.Fatal(err)
	}
	needed := namePlaceholders(e.files)
	secrets := []string{source, "hunter", "opensesame", "--pin 4711", "abracadabra", "'abc'", "=old", "swordfish"}
	for name, content := range e.files {
		for _, secret := range secrets {
			if strings.Contains(string(content), secret) {
				t.Errorf("%s holds %s:\n%s", name, secret, content)
			}
		}
	}
	if got := string(e.files["services/postgres/init/2/schema.sql"]); got != "SELECT 'edited';\n" {
		t.Errorf("the edited file is %q", got)
	}
	notes := strings.Join(e.leftOut, "\n")
	for _, want := range []string{"The data of postgres", "modified file postgres/lab/start.sh", "/app/run.py of web"} {
		if !strings.Contains(notes, want) || strings.Contains(notes, "002-schema") {
			t.Errorf("want %q among the notes:\n%s", want, notes)
		}
	}

	values := map[string]string{
		"POSTGRES_PASSWORD": "hunter-two", "KEY": "opensesame", "PIN": "4711", "LICENCE": "abracadabra",
		"PASSWORD": "abc", "PIN_2": "old",
	}
	for name, value := range values {
		t.Setenv(sqltext.SecretPrefix+name, value)
	}
	if len(needed) != len(values) {
		t.Errorf("a replay needs %v", needed)
	}
	if err := save(out, e.files); err != nil {
		t.Fatal(err)
	}
	_, err = runner.LoadScenario(out, runner.LoadOptions{})
	if err == nil || !strings.Contains(err.Error(), "run.py") {
		t.Errorf("without the file that was left out: %v", err)
	}
	if err := os.WriteFile(filepath.Join(out, "services/web/files/app/run.py"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	replay, err := runner.LoadScenario(out, runner.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range e.lab.Spec.Services {
		got := replay.Lab.Services[name]
		if len(got.Files) != len(want.Files) || len(got.Options["init"]) != len(want.Options["init"]) {
			t.Errorf("%s has other files: %+v", name, got)
		}
		got.Files, want.Files = nil, nil
		delete(got.Options, "init")
		delete(want.Options, "init")
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", name, got, want)
		}
	}
}

func TestAStatementWithAGeneratedPasswordPassesItToTheReplay(t *testing.T) {
	source := t.TempDir()
	writeFiles(t, source, map[string]string{"lab.yaml": "services: {postgres: {}}"})
	e := exporterOf(t, source)
	password := e.lab.Model.Services.Find("postgres").Offers.Values["password"]
	e.files[statementsFile] = []byte(e.hider.SQL("CREATE TABLE t WITH ('password' = '" + password + "')"))
	exported, err := e.services()
	if err == nil {
		err = e.keepGeneratedSecrets(exported)
	}
	if given := exported["postgres"].Options["password"]; err != nil || len(given) != 1 || !e.statementsUse(given[0]) {
		t.Errorf("got %v, %v", given, err)
	}
}

// starred writes * for each placeholder.
func starred(text string) string {
	for _, name := range sqltext.Placeholders(text) {
		text = strings.ReplaceAll(text, "${"+name+"}", "*")
	}
	return text
}

func TestSecretsInAServicesFile(t *testing.T) {
	const leftOut, same = "left out", "same"
	for _, c := range []struct{ name, text, want string }{
		{"a.sql", "CREATE USER x PASSWORD 'a''b'; SELECT 'c'; -- d", "CREATE USER x PASSWORD '*'; SELECT 'c';"},
		{"a.sql", "alter role x with password\n/* ; */ E'abc'", "alter role x with password\n E'*'"},
		{"a.sql", "CREATE USER 'x'@'%' IDENTIFIED BY 'abc'", "CREATE USER 'x'@'%' IDENTIFIED BY '*'"},
		{"a.sql", `CREATE USER x IDENTIFIED BY "abc"`, `CREATE USER x IDENTIFIED BY "*"`},
		{"a.sql", "CREATE USER x IDENTIFIED BY abc", "CREATE USER x IDENTIFIED BY *"},
		{"a.sql", "DO $$ BEGIN CREATE USER x PASSWORD 'a'; END $$", "DO $$ BEGIN CREATE USER x PASSWORD '*'; END $$"},
		{"a.sql", "EXECUTE 'CREATE USER x PASSWORD ''abc'''", "EXECUTE '*'"},
		{"a.sql", "SELECT format('ALTER USER x PASSWORD %L', 'abc')", "SELECT format('*', '*')"},
		{"a.sql", "INSERT INTO u (id, password) VALUES (1, 'abc')", "INSERT INTO u (id, password) VALUES (1, '*')"},
		{"a.sql", "CREATE TABLE u (password TEXT); INSERT INTO c VALUES (10, 'Ana', 'Lisbon');", same},
		{"a.sql", "SELECT password FROM u ORDER BY id", same},
		{"a.sql", "CREATE USER x PASSWORD $$abc$$", leftOut},
		{"a.sql", `CREATE USER x PASSWORD E'a\'b\'c'`, leftOut},
		{"a.sql", "SELECT $$a--b$$", leftOut},
		{"a.sql", "\\set word abc\n", leftOut},
		{"a.sql", "COPY t FROM stdin;\n1\ta--b\n\\.\n", leftOut},
		{"a.yml", "db:\n  pin: abc # d\n", "db:\n  pin: * #*\n"},
		{"a.conf", "requirepass abc\n", "*\n"},
		{"a.conf", "-----BEGIN PRIVATE KEY-----", leftOut},
		{"a.conf", "a\x00", leftOut},
		{"a.conf", strings.Join(strings.Split("abcdefghijklmnopqrstuvwxyz", ""), "\n"), leftOut},
		{"a.sh", "true", leftOut},
	} {
		hidden, err := hideInFile(testHider(), c.name, []byte(c.text))
		got := starred(string(hidden))
		if err != nil {
			got = leftOut
		} else if got == c.text {
			got = same
		}
		if got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestSecretsInAScript(t *testing.T) {
	for script, want := range map[string]string{
		"client ping":                           "client ping",
		"client -a abc ping":                    "client -a * ping",
		"client -pabc shop":                     "client -p* shop",
		"client --password \\\n  'a b'; ls":     "client --password \\\n  '*'; ls",
		`client -a "$WORD" -b ${token} $${x}`:   `client -a "$WORD" -b ${token} $${x}`,
		"PIN=abc client --key=a${token}":        "PIN=* client --key=*${token}",
		"# abc\nset -e\nget http://me:abc@web/": "set -e\nget http://*@web/",
		"client config set password abc":        "client config set password *",
		"client Zm9v1YmFy2Cg":                   "client *",
	} {
		hidden := newServiceHider(testHider(), nil).command([]string{"sh", "-c", script})
		if got := starred(hidden[2]); got != want {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}
