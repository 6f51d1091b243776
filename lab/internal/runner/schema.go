package runner

import (
	"reflect"

	"flinklab/lab/internal/labfile"
	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/yamldoc"
)

// Schema returns the JSON Schema of a lab file or a scenario, for editors.
func Schema(kind labfile.Kind) ([]byte, error) {
	root := reflect.TypeFor[spec.Lab]()
	if kind == labfile.KindScenario {
		root = reflect.TypeFor[Scenario]()
	}
	enums := map[string][]string{"Lab.preset": labfile.PresetNames()}
	return yamldoc.Schema(root, "A "+string(kind)+" file of lab", enums)
}
