package spec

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

	"flinklab/scenarios"
)

var update = flag.Bool("update", false, "rewrite the files in schemas/")

func TestSchemaFilesEqualTheGoTypes(t *testing.T) {
	for _, kind := range []Kind{KindLab, KindScenario} {
		file := "../../../schemas/" + string(kind) + ".schema.json"
		want, err := Schema(kind)
		must(t, err)
		if *update {
			must(t, os.WriteFile(file, want, 0o644))
		}
		if got, _ := os.ReadFile(file); !bytes.Equal(got, want) {
			t.Errorf("%s is stale: run go test ./lab/internal/spec -run Schema -update", file)
		}
		if bytes.Contains(want, []byte(`"description": ""`)) {
			t.Errorf("a key of a %s file has no doc tag", kind)
		}
	}
}

// checkSchema validates YAML as an editor would.
func checkSchema(t *testing.T, kind Kind, text string) error {
	t.Helper()
	source, err := Schema(kind)
	must(t, err)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(source))
	must(t, err)
	compiler := jsonschema.NewCompiler()
	must(t, compiler.AddResource("schema.json", document))
	schema, err := compiler.Compile("schema.json")
	must(t, err)
	var value any
	must(t, yaml.Unmarshal([]byte(text), &value))
	return schema.Validate(value)
}

func TestSchemaAcceptsWhatLoads(t *testing.T) {
	must(t, checkSchema(t, KindScenario, "steps:"+everyVerb))
	for _, id := range shippedNames() {
		text, err := fs.ReadFile(scenarios.FS, id+"/"+ScenarioFile)
		must(t, err)
		must(t, checkSchema(t, KindScenario, string(text)))
	}
}

func TestSchemaRefusesSlips(t *testing.T) {
	for _, text := range []string{
		"title: x", "steps: [prodce: {}]", "steps: [{sql: a, cancel: }]", "steps: [expect: {records: []}]",
		"steps: [checkpoint: {within: 5}]", "{steps: [cancel], lab: {preset: x}}", "{steps: [cancel], lab: {kafka: {brokers: two}}}",
	} {
		if checkSchema(t, KindScenario, text) == nil {
			t.Errorf("the schema accepts %s", text)
		}
	}
}

// loads checks a file's text against both the loader and the schema.
func loads(t *testing.T, kind Kind, text string) {
	t.Helper()
	must(t, os.WriteFile("example.yaml", []byte(text), 0o600))
	var err error
	if kind == KindLab {
		_, _, err = LoadLab("example.yaml", Overrides{})
	} else {
		_, err = LoadScenario("example.yaml", Options{})
	}
	if err == nil {
		err = checkSchema(t, kind, text)
	}
	if err != nil {
		t.Errorf("%v\nin:\n%s", err, text)
	}
}

func TestStartersLoad(t *testing.T) {
	inFolder(t)
	for _, kind := range []Kind{KindLab, KindScenario} {
		for _, preset := range Presets() {
			text, err := Starter(kind, Overrides{Preset: preset.ID})
			must(t, err)
			loads(t, kind, string(text))
		}
	}
}

func TestTheStartersCommentedLinesLoad(t *testing.T) {
	inFolder(t)
	text, err := Starter(KindLab, Overrides{})
	must(t, err)
	_, body, _ := strings.Cut(string(text), "version: 1\n")
	uncommented := regexp.MustCompile(`(?m)^( *)# `).ReplaceAllString(body, "$1")
	equal(t, strings.Contains(uncommented, "\n  acls:"), true)
	loads(t, KindLab, uncommented)
}
