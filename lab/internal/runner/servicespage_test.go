package runner

import (
	"reflect"
	"strings"
	"testing"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/testkit"
)

func TestServicesPage(t *testing.T) {
	page := readPage(t, "services.md")
	mentionsEveryKey(t, page, reflect.TypeFor[spec.Service]())
	testkit.InFolder(t, "schema.sql", "", "rates.yaml", "")
	for _, example := range yamlExamples(t, page) {
		kind := labfile.KindLab
		if strings.Contains(example, "steps:") {
			kind = labfile.KindScenario
		}
		loads(t, kind, example)
	}
}
