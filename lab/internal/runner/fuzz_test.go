package runner

import (
	"encoding/json"
	"maps"
	"testing"
	"testing/fstest"

	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/problem"
	_ "flinklab/lab/internal/seeded"
	"flinklab/lab/internal/testkit"
	"flinklab/lab/internal/yamldoc"
)

func decodeText(text string) (*Scenario, error) {
	files := fstest.MapFS{"s.yaml": {Data: []byte(text)}, "a.sql": {Data: []byte("SELECT 1")}, "job/pom.xml": {}}
	var scenario Scenario
	d, err := yamldoc.DecodeFS(files, "s.yaml", &scenario)
	if err != nil {
		return nil, err
	}
	labfile.ResolveIn(d, &scenario.Lab, labfile.Overrides{})
	CheckSteps(d, scenario.Lab, scenario.Steps)
	return &scenario, d.Err()
}

// Whatever the text, it is refused as bad input or gives steps that can run.
func FuzzScenario(f *testing.F) {
	f.Add("steps:" + everyVerb)
	f.Add("lab: &a {kafka: {hosts: [a:1], topics: [a]}, security: {acls: [{topic: a*}]}}\n" +
		"steps: [sql: {file: a.sql}, {<<: {cancel: }}]")
	f.Fuzz(func(t *testing.T, text string) {
		scenario, err := decodeText(text)
		if err != nil {
			testkit.Equal(t, problem.Of(err).Kind, problem.BadInput)
			return
		}
		again, err := labfile.Resolve(scenario.Lab, labfile.Overrides{})
		testkit.Must(t, err)
		testkit.Equal(t, again, scenario.Lab)
		for _, step := range scenario.Steps {
			if step.Verb() == "" || step.At.Line == 0 || step.SQL != nil && len(step.SQL.Statements) == 0 {
				t.Errorf("accepted the step %+v", step)
			}
		}
	})
}

func TestAnInlineRecordKeepsItsStrings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.MapOfN(rapid.StringMatching(`k[a-z "\\]{0,8}`), rapid.String(), 1, 4).Draw(t, "record")
		record := &yaml.Node{Kind: yaml.MappingNode, Style: yaml.FlowStyle}
		for key, value := range want {
			for _, text := range []string{key, value} {
				node := &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: text}
				record.Content = append(record.Content, node)
			}
		}
		produce := map[string]any{"topic": "a", "records": record}
		text, err := yaml.Marshal(map[string]any{"steps": map[string]any{"produce": produce}})
		if err != nil {
			t.Fatal(err)
		}
		scenario, err := decodeText(string(text))
		if err != nil {
			t.Fatal(err)
		}
		var got map[string]string
		err = json.Unmarshal([]byte(scenario.Steps[0].Produce.Records[0]), &got)
		if err != nil || !maps.Equal(got, want) {
			t.Fatalf("got %q, want %q (%v)", got, want, err)
		}
	})
}
