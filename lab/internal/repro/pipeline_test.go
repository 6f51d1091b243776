package repro

import (
	"testing"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/testkit"
)

func TestAPipelineRunsWithoutItsQueries(t *testing.T) {
	const withoutJob = "CREATE TABLE a (x INT);\nSELECT * FROM a;\n"
	statements, startsJob, err := pipelineStatements([]byte(withoutJob + "INSERT INTO b SELECT * FROM a;\n"))
	testkit.Must(t, err)
	var places []string
	for _, statement := range statements {
		places = append(places, statement.At.String())
	}
	testkit.Equal(t, places, []string{"pipeline.sql:1", "pipeline.sql:3"})
	testkit.Equal(t, startsJob, true)

	_, startsJob, err = pipelineStatements([]byte(withoutJob))
	testkit.Must(t, err)
	testkit.Equal(t, startsJob, false)
}

func TestTheInputThatAPipelineDropsIsUnwanted(t *testing.T) {
	expected := must(Load("topic-missing", labfile.Overrides{})).expectedOutput()
	testkit.Equal(t, len(expected.Wanted), 3)
	testkit.Equal(t, expected.Unwanted, []string{`{"id":2,"amount":40}`})
}
