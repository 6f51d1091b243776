package spec

import (
	"encoding/json"
	"reflect"
	"time"
)

// object is a JSON Schema, or a part of one.
type object = map[string]any

// Schema returns the JSON Schema of a lab file or a scenario, for editors.
// It describes the form alone: what cannot work together shows only on loading.
func Schema(kind Kind) ([]byte, error) {
	root := reflect.TypeFor[Lab]()
	if kind == KindScenario {
		root = reflect.TypeFor[Scenario]()
	}
	defined := definitions{}
	schema := defined.mapping(root)
	schema["$schema"] = "http://json-schema.org/draft-07/schema#"
	schema["title"] = "A " + string(kind) + " file of lab"
	schema["definitions"] = defined
	text, err := json.MarshalIndent(schema, "", "  ")
	return append(text, '\n'), err
}

// definitions holds the schema of each struct, by its name.
type definitions object

func (d definitions) of(t reflect.Type) object {
	switch t {
	case reflect.TypeFor[File]():
		return object{"type": "string"}
	case reflect.TypeFor[Lines]():
		return object{"type": []string{"array", "string", "number", "object"}}
	case reflect.TypeFor[Rows]():
		return object{"type": "array"}
	case reflect.TypeFor[time.Duration]():
		return object{"type": "string", "pattern": `^([0-9.]+ ?(ms|s|m|min|h))+$`}
	case reflect.TypeFor[*string]():
		return anyOf(d.of(t.Elem()), object{"type": "null"})
	}
	switch t.Kind() {
	case reflect.Pointer:
		return d.of(t.Elem())
	case reflect.Struct:
		if _, ok := d[t.Name()]; !ok {
			d[t.Name()] = d.structure(t)
		}
		return object{"$ref": "#/definitions/" + t.Name()}
	case reflect.Slice:
		return anyOf(object{"type": []string{"array", "null"}, "items": d.of(t.Elem())}, d.of(t.Elem()))
	case reflect.Map:
		return object{"type": []string{"object", "null"}, "additionalProperties": d.of(t.Elem())}
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.String:
		// An editor sees 1.20 and true as a number and a boolean, where lab keeps the text.
		return object{"type": []string{"string", "number", "boolean"}}
	default:
		return object{"type": "integer", "minimum": 0}
	}
}

// structure adds to a struct's mapping the bare values that can stand for it.
func (d definitions) structure(t reflect.Type) object {
	schema := d.mapping(t)
	if t == reflect.TypeFor[Step]() {
		var verbs []object
		for _, f := range fieldsOf(t) {
			if f.typ.Kind() == reflect.Pointer {
				verbs = append(verbs, object{"required": []string{f.key}})
			}
		}
		schema["oneOf"] = verbs
		return anyOf(schema, object{"enum": []string{"checkpoint", "cancel"}})
	}
	if short, ok := shortField(t); ok {
		return anyOf(schema, d.of(short.typ))
	}
	return schema
}

func (d definitions) mapping(t reflect.Type) object {
	properties := object{}
	var required []string
	for _, f := range fieldsOf(t) {
		property := d.of(f.typ)
		if len(f.enum) > 0 {
			property = object{"enum": f.enum}
		}
		if t == reflect.TypeFor[Lab]() && f.key == "preset" {
			property = object{"enum": presetNames()}
		}
		property["description"] = f.doc
		properties[f.key] = property
		if f.required {
			required = append(required, f.key)
		}
	}
	if required != nil {
		return object{"type": "object", "properties": properties, "additionalProperties": false, "required": required}
	}
	return object{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": false}
}

func anyOf(schemas ...object) object { return object{"anyOf": schemas} }
