package runner

import (
	"strings"
	"testing"

	"flinklab/lab/internal/testkit"
	"flinklab/lab/internal/yamldoc"
)

const withPostgres = "\nlab: {services: {postgres: {}}}"

func TestSQLForADatabaseIsKeptWhole(t *testing.T) {
	const text = "DO $$ BEGIN PERFORM 1; RAISE NOTICE $q$it's ${x}$q$; END $$; SELECT 2;"
	scenario, err := loadSteps(t, "- sql: {service: Postgres, text: \""+text+"\"}\n"+
		"- query: {service: postgres, sql: \""+text+"\", rows: [2]}"+withPostgres)
	testkit.Must(t, err)
	for i, step := range scenario.Steps {
		at := yamldoc.Position{File: "scenario.yaml", Line: i + 2}
		testkit.Equal(t, step.verb().inputs().statements, []Statement{{Text: text, At: at}})
		testkit.Equal(t, step.title(), step.Verb()+" in postgres")
	}
	testkit.Equal(t, scenario.Steps[1].Within(), DefaultWithin)
}

func TestSQLForADatabaseThatIsRefused(t *testing.T) {
	for _, c := range []struct{ steps, want string }{
		{"- sql: {service: postgres, text: X}", "has no database"},
		{"- query: {service: postgres, sql: X, rows: []}", "has no database"},
		{"- sql: {service: postgre, text: X}" + withPostgres, `Did you mean "postgres"?`},
		{"- query: {service: kafka1, sql: X, rows: []}" + withPostgres, "unknown database"},
		{"- error: {contains: a, sql: {service: kafka1, text: X}}" + withPostgres, "unknown database"},
		{"- savepoint: s\n- sql: {service: postgres, text: X, from: s}" + withPostgres, "from is for Flink's jobs"},
		{"- query: {service: postgres, sql: X, rows: [], changelog: true}" + withPostgres, "has no changelog"},
		{"- sql: {service: postgres, text: ' '}" + withPostgres, "no statement"},
		{"- sql: X (${postgres})", "placeholder"},
		{"- sql: X (${postgre})" + withPostgres, `unknown placeholder "postgre"`},
	} {
		t.Run(c.steps, func(t *testing.T) {
			_, err := loadSteps(t, c.steps)
			testkit.Refused(t, err, c.want)
			if strings.Contains(err.Error(), "problems:") {
				t.Errorf("one mistake gave %v", err)
			}
		})
	}
}
