package spec

import (
	"reflect"
	"slices"
	"strings"
)

// field is one key of a mapping, as a struct's tags describe it. The decoder
// and the JSON Schemas both come from this, so they cannot disagree.
type field struct {
	key      string
	index    []int
	typ      reflect.Type
	doc      string
	enum     []string
	required bool
	// short marks the field that a bare value in place of the mapping stands for.
	short bool
}

func fieldsOf(t reflect.Type) []field {
	var fields []field
	for f := range t.Fields() {
		key, options, _ := strings.Cut(f.Tag.Get("yaml"), ",")
		switch {
		case options == "inline":
			for _, inner := range fieldsOf(f.Type) {
				inner.index = slices.Concat(f.Index, inner.index)
				fields = append(fields, inner)
			}
		case key != "" && key != "-":
			marks := strings.Split(f.Tag.Get("spec"), ",")
			fields = append(fields, field{
				key: key, index: f.Index, typ: f.Type, doc: f.Tag.Get("doc"),
				enum:     strings.FieldsFunc(f.Tag.Get("enum"), func(r rune) bool { return r == ',' }),
				required: slices.Contains(marks, "required"),
				short:    slices.Contains(marks, "short"),
			})
		}
	}
	return fields
}

// setKeys returns the keys that have a value in the struct that target points to.
func setKeys(target any, except ...string) []string {
	value := reflect.ValueOf(target).Elem()
	var keys []string
	for _, f := range fieldsOf(value.Type()) {
		if !value.FieldByIndex(f.index).IsZero() && !slices.Contains(except, f.key) {
			keys = append(keys, f.key)
		}
	}
	return keys
}
