package runner

import (
	"io/fs"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/testkit"
	"flinklab/lab/internal/yamldoc"
	"flinklab/scenarios"
)

func readPage(t *testing.T, name string) string {
	t.Helper()
	page, err := os.ReadFile("../../../docs/" + name)
	testkit.Must(t, err)
	return string(page)
}

func yamlExamples(t *testing.T, page string) []string {
	t.Helper()
	var examples []string
	for _, match := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(page, -1) {
		examples = append(examples, match[1])
	}
	testkit.Equal(t, len(examples) > 1, true)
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
	for _, key := range yamldoc.Keys(typ) {
		if !regexp.MustCompile("[`.]" + key + "[`.]|\\b" + key + ":").MatchString(page) {
			t.Errorf("the page does not mention %s.%s", typ.Name(), key)
		}
	}
	for field := range typ.Fields() {
		if key := field.Tag.Get("yaml"); key != "" && key != "-" {
			mentionsEveryKey(t, page, field.Type, skip...)
		}
	}
}

func TestLabFilesPage(t *testing.T) {
	page := readPage(t, "lab-files.md")
	mentionsEveryKey(t, page, reflect.TypeFor[spec.Lab](), reflect.TypeFor[spec.Service]())
	for _, preset := range labfile.PresetNames() {
		testkit.Equal(t, strings.Contains(page, "| `"+preset+"`"), true)
	}
	testkit.InFolder(t)
	for _, example := range yamlExamples(t, page) {
		loads(t, labfile.KindLab, example)
	}
}

func TestScenariosPage(t *testing.T) {
	page := readPage(t, "scenarios.md")
	mentionsEveryKey(t, page, reflect.TypeFor[Scenario](), reflect.TypeFor[spec.Lab](), reflect.TypeFor[spec.ACL]())
	for _, id := range shippedNames() {
		if _, err := fs.Stat(scenarios.FS, id+"/README.md"); err != nil || !strings.Contains(page, "`"+id+"`") {
			t.Errorf("%s needs a README and a row on the page", id)
		}
	}
	testkit.InFolder(t, "filter.sql", "SELECT 1", "orders.jsonl", "", "alerts.jsonl", "",
		"job/pom.xml", "", "v2.jar", "")
	for _, example := range yamlExamples(t, page) {
		loads(t, labfile.KindScenario, example)
	}
}
