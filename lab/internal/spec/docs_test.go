package spec

import (
	"io/fs"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"flinklab/scenarios"
)

func readPage(t *testing.T, name string) string {
	t.Helper()
	page, err := os.ReadFile("../../../docs/" + name)
	must(t, err)
	return string(page)
}

func yamlExamples(t *testing.T, page string) []string {
	t.Helper()
	var examples []string
	for _, match := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(page, -1) {
		examples = append(examples, match[1])
	}
	equal(t, len(examples) > 1, true)
	return examples
}

// mentionsEveryKey checks that a page names each key of typ and of the types in it, short of skip.
func mentionsEveryKey(t *testing.T, page string, typ reflect.Type, skip ...reflect.Type) {
	t.Helper()
	for typ.Kind() == reflect.Pointer || typ.Kind() == reflect.Slice || typ.Kind() == reflect.Map {
		typ = typ.Elem()
	}
	if typ.Kind() != reflect.Struct || slices.Contains(skip, typ) {
		return
	}
	for _, f := range fieldsOf(typ) {
		if !regexp.MustCompile("[`.]" + f.key + "[`.]|\\b" + f.key + ":").MatchString(page) {
			t.Errorf("the page does not mention %s.%s", typ.Name(), f.key)
		}
		mentionsEveryKey(t, page, f.typ, skip...)
	}
}

func TestLabFilesPage(t *testing.T) {
	page := readPage(t, "lab-files.md")
	mentionsEveryKey(t, page, reflect.TypeFor[Lab]())
	for _, preset := range presetNames() {
		equal(t, strings.Contains(page, "| `"+preset+"`"), true)
	}
	inFolder(t)
	for _, example := range yamlExamples(t, page) {
		loads(t, KindLab, example)
	}
}

func TestScenariosPage(t *testing.T) {
	page := readPage(t, "scenarios.md")
	mentionsEveryKey(t, page, reflect.TypeFor[Scenario](), reflect.TypeFor[Lab](), reflect.TypeFor[ACL]())
	for _, id := range shippedNames() {
		if _, err := fs.Stat(scenarios.FS, id+"/README.md"); err != nil || !strings.Contains(page, "`"+id+"`") {
			t.Errorf("%s needs a README and a row on the page", id)
		}
	}
	inFolder(t, "filter.sql", "SELECT 1", "orders.jsonl", "", "alerts.jsonl", "", "job/pom.xml", "", "v2.jar", "")
	for _, example := range yamlExamples(t, page) {
		loads(t, KindScenario, example)
	}
}
