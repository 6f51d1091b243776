package runner

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/testkit"
	"flinklab/scenarios"
)

var update = flag.Bool("update", false, "rewrite the files in schemas/")

func TestSchemaFilesEqualTheGoTypes(t *testing.T) {
	for _, kind := range []labfile.Kind{labfile.KindLab, labfile.KindScenario} {
		file := "../../../schemas/" + string(kind) + ".schema.json"
		want, err := Schema(kind)
		testkit.Must(t, err)
		if *update {
			testkit.Must(t, os.WriteFile(file, want, 0o644))
		}
		if got, _ := os.ReadFile(file); !bytes.Equal(got, want) {
			t.Errorf("%s is stale: run go test ./lab/internal/runner -run Schema -update", file)
		}
		if bytes.Contains(want, []byte(`"description": ""`)) {
			t.Errorf("a key of a %s file has no help", kind)
		}
	}
}

// checkSchema validates YAML as an editor would.
func checkSchema(t *testing.T, kind labfile.Kind, text string) error {
	t.Helper()
	source, err := Schema(kind)
	testkit.Must(t, err)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(source))
	testkit.Must(t, err)
	compiler := jsonschema.NewCompiler()
	testkit.Must(t, compiler.AddResource("schema.json", document))
	schema, err := compiler.Compile("schema.json")
	testkit.Must(t, err)
	var value any
	testkit.Must(t, yaml.Unmarshal([]byte(text), &value))
	return schema.Validate(value)
}

func TestSchemaAcceptsWhatLoads(t *testing.T) {
	testkit.Must(t, checkSchema(t, labfile.KindScenario, "steps:"+everyVerb))
	for _, id := range shippedNames() {
		text, err := fs.ReadFile(scenarios.FS, id+"/"+labfile.ScenarioFile)
		testkit.Must(t, err)
		testkit.Must(t, checkSchema(t, labfile.KindScenario, string(text)))
	}
}

func TestSchemaRefusesSlips(t *testing.T) {
	for _, text := range []string{
		"title: x", "steps: [prodce: {}]", "steps: [{sql: a, cancel: }]", "steps: [expect: {records: []}]",
		"steps: [checkpoint: {within: 5}]", "{steps: [cancel], lab: {preset: x}}",
		"{steps: [cancel], lab: {kafka: {brokers: two}}}",
	} {
		if checkSchema(t, labfile.KindScenario, text) == nil {
			t.Errorf("the schema accepts %s", text)
		}
	}
}

// loads checks a file's text against both the loader and the schema.
func loads(t *testing.T, kind labfile.Kind, text string) {
	t.Helper()
	testkit.Must(t, os.WriteFile("example.yaml", []byte(text), 0o600))
	var err error
	if kind == labfile.KindLab {
		_, _, err = labfile.Load("example.yaml", labfile.Overrides{})
	} else {
		_, err = LoadScenario("example.yaml", LoadOptions{})
	}
	if err == nil {
		err = checkSchema(t, kind, text)
	}
	if err != nil {
		t.Errorf("%v\nin:\n%s", err, text)
	}
}

func TestStartersLoad(t *testing.T) {
	testkit.InFolder(t)
	for _, kind := range []labfile.Kind{labfile.KindLab, labfile.KindScenario} {
		for _, preset := range labfile.Presets() {
			text, err := labfile.Starter(kind, labfile.Overrides{Preset: preset.ID})
			testkit.Must(t, err)
			loads(t, kind, string(text))
		}
	}
}

func TestTheStartersCommentedLinesLoad(t *testing.T) {
	testkit.InFolder(t)
	text, err := labfile.Starter(labfile.KindLab, labfile.Overrides{})
	testkit.Must(t, err)
	_, body, _ := strings.Cut(string(text), "version: 1\n")
	uncommented := regexp.MustCompile(`(?m)^( *)# `).ReplaceAllString(body, "$1")
	testkit.Equal(t, strings.Contains(uncommented, "\n  acls:"), true)
	loads(t, labfile.KindLab, uncommented)
}
