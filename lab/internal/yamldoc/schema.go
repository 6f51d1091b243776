package yamldoc

import (
	"encoding/json"
	"reflect"
	"time"

	"flinklab/lab/internal/userfile"
)

// object is a JSON Schema, or a part of one.
type object = map[string]any

// Schema returns the JSON Schema of a struct type, for editors. It describes the form alone: what cannot
// work together shows only on loading. Enums holds further lists of values, by names such as "Lab.preset".
func Schema(root reflect.Type, title string, enums map[string][]string) ([]byte, error) {
	d := definitions{byName: object{}, enums: enums}
	schema := d.mapping(root)
	schema["$schema"] = "http://json-schema.org/draft-07/schema#"
	schema["title"] = title
	schema["definitions"] = d.byName
	text, err := json.MarshalIndent(schema, "", "  ")
	return append(text, '\n'), err
}

// definitions holds the schema of each struct.
type definitions struct {
	byName object
	enums  map[string][]string
}

func (d definitions) of(t reflect.Type) object {
	if custom, ok := reflect.TypeAssert[Custom](reflect.New(t)); ok {
		return object{"type": custom.JSONTypes()}
	}
	switch t {
	case reflect.TypeFor[userfile.File]():
		return object{"type": "string"}
	case reflect.TypeFor[time.Duration]():
		return object{"type": "string", "pattern": `^([0-9.]+ ?(ms|s|m|min|h))+$`}
	case reflect.TypeFor[*string]():
		return anyOf(d.of(t.Elem()), object{"type": "null"})
	}
	switch t.Kind() {
	case reflect.Pointer:
		return d.of(t.Elem())
	case reflect.Struct:
		if _, ok := d.byName[t.Name()]; !ok {
			d.byName[t.Name()] = d.structure(t)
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
	if choiceOf(t) != "" {
		var choices []object
		var bare []string
		for _, f := range fieldsOf(t) {
			if f.typ.Kind() == reflect.Pointer {
				choices = append(choices, object{"required": []string{f.key}})
			}
			if f.bare {
				bare = append(bare, f.key)
			}
		}
		schema["oneOf"] = choices
		return anyOf(schema, object{"enum": bare})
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
		if values := d.enums[t.Name()+"."+f.key]; values != nil {
			property = object{"enum": values}
		}
		property["description"] = f.help
		properties[f.key] = property
		if f.required {
			required = append(required, f.key)
		}
	}
	open := otherKeys(reflect.Zero(t)).IsValid()
	if required != nil {
		return object{"type": "object", "properties": properties, "additionalProperties": open, "required": required}
	}
	return object{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": open}
}

func anyOf(schemas ...object) object { return object{"anyOf": schemas} }
