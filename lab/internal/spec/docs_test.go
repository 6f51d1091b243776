package spec

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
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
func mentionsEveryKey(t *testing.T, page string, typ, skip reflect.Type) {
	t.Helper()
	for typ.Kind() == reflect.Pointer || typ.Kind() == reflect.Slice || typ.Kind() == reflect.Map {
		typ = typ.Elem()
	}
	if typ.Kind() != reflect.Struct || typ == skip {
		return
	}
	for _, f := range fieldsOf(typ) {
		if !regexp.MustCompile("[`.]" + f.key + "[`.]|\\b" + f.key + ":").MatchString(page) {
			t.Errorf("the page does not mention %s.%s", typ.Name(), f.key)
		}
		mentionsEveryKey(t, page, f.typ, skip)
	}
}

func TestLabFilesPage(t *testing.T) {
	page := readPage(t, "lab-files.md")
	mentionsEveryKey(t, page, reflect.TypeFor[Lab](), nil)
	for _, preset := range presetNames() {
		equal(t, strings.Contains(page, "| `"+preset+"`"), true)
	}
	inFolder(t)
	for _, example := range yamlExamples(t, page) {
		loads(t, KindLab, example)
	}
}
