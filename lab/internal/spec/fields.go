package spec

import (
	"reflect"
	"slices"
	"strings"

	"flinklab/lab/internal/problem"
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
	// folder marks a File that must be a folder.
	folder bool
	// entry marks a value of a map, such as an option.
	entry bool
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
				folder:   slices.Contains(marks, "folder"),
			})
		}
	}
	return fields
}

func shortField(t reflect.Type) (field, bool) {
	for _, f := range fieldsOf(t) {
		if f.short {
			return f, true
		}
	}
	return field{}, false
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

// enumOf returns the values that one key of T can have.
func enumOf[T any](key string) []string {
	fields := fieldsOf(reflect.TypeFor[T]())
	return fields[slices.IndexFunc(fields, func(f field) bool { return f.key == key })].enum
}

// keysAmong returns those of keys that have a value, or were given one that could not be decoded.
func (d *Document) keysAmong(target any, keys []string) []string {
	value := reflect.ValueOf(target).Elem()
	var set []string
	for _, f := range fieldsOf(value.Type()) {
		inner := value.FieldByIndex(f.index)
		if slices.Contains(keys, f.key) && (!inner.IsZero() || d.broken[inner.Addr().Interface()]) {
			set = append(set, f.key)
		}
	}
	return set
}

// oneOf checks that exactly one of keys is set in the struct that target points to.
func (d *Document) oneOf(target any, what string, keys ...string) {
	switch set := d.keysAmong(target, keys); {
	case len(set) == 0:
		d.Report(target, problem.Input("%s needs one of: %s", what, strings.Join(keys, ", ")))
	case len(set) > 1:
		d.Report(target, problem.Input("%s takes only one of: %s", what, strings.Join(set, ", ")))
	}
}
