package yamldoc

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
	help     string
	enum     []string
	required bool
	// short marks the field that a bare value in place of the mapping stands for.
	short bool
	// folder marks a File that must be a folder.
	folder bool
	// secret marks a value that may hold placeholders for hidden values. So may every value of a map.
	secret bool
	// bare marks a key of a Choice that may be written with no value and no colon.
	bare bool
}

// Described is a struct that has a sentence of help for each of its keys. Messages and schemas show it.
type Described interface{ Help() map[string]string }

// Choice is a struct of which exactly one pointer field must be set.
type Choice interface {
	// Choice is what messages call such a field, such as "verb".
	Choice() string
}

func choiceOf(t reflect.Type) string {
	if choice, ok := reflect.TypeAssert[Choice](reflect.Zero(t)); ok {
		return choice.Choice()
	}
	return ""
}

// otherKeys returns the inline map that takes the keys which a struct has no field for, if it has one.
func otherKeys(owner reflect.Value) reflect.Value {
	for declared, value := range owner.Fields() {
		if declared.Tag.Get("yaml") == ",inline" && value.Kind() == reflect.Map {
			return value
		}
	}
	return reflect.Value{}
}

func fieldsOf(t reflect.Type) []field {
	var fields []field
	var help map[string]string
	if described, ok := reflect.TypeAssert[Described](reflect.Zero(t)); ok {
		help = described.Help()
	}
	for f := range t.Fields() {
		key, options, _ := strings.Cut(f.Tag.Get("yaml"), ",")
		switch {
		case options == "inline" && f.Type.Kind() == reflect.Struct:
			for _, inner := range fieldsOf(f.Type) {
				inner.index = slices.Concat(f.Index, inner.index)
				fields = append(fields, inner)
			}
		case key != "" && key != "-":
			marks := strings.Split(f.Tag.Get("spec"), ",")
			fields = append(fields, field{
				key: key, index: f.Index, typ: f.Type, help: help[key],
				enum:     strings.FieldsFunc(f.Tag.Get("enum"), func(r rune) bool { return r == ',' }),
				required: slices.Contains(marks, "required"),
				short:    slices.Contains(marks, "short"),
				folder:   slices.Contains(marks, "folder"),
				secret:   slices.Contains(marks, "secret"),
				bare:     slices.Contains(marks, "bare"),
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

// SetKeys returns the keys that have a value in the struct that target points to.
func SetKeys(target any, except ...string) []string {
	value := reflect.ValueOf(target).Elem()
	var keys []string
	for _, f := range fieldsOf(value.Type()) {
		if !value.FieldByIndex(f.index).IsZero() && !slices.Contains(except, f.key) {
			keys = append(keys, f.key)
		}
	}
	return keys
}

// EnumOf returns the values that one key of T can have.
func EnumOf[T any](key string) []string {
	fields := fieldsOf(reflect.TypeFor[T]())
	return fields[slices.IndexFunc(fields, func(f field) bool { return f.key == key })].enum
}

// keysAmong returns those of keys that have a value, or were given one that could not be decoded.
func keysAmong(d *Document, target any, keys []string) []string {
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

// OneOf checks that exactly one of keys is set in the struct that target points to.
func (d *Document) OneOf(target any, what string, keys ...string) {
	switch set := keysAmong(d, target, keys); {
	case len(set) == 0:
		d.Report(target, problem.Input("%s needs one of: %s", what, strings.Join(keys, ", ")))
	case len(set) > 1:
		d.Report(target, problem.Input("%s takes only one of: %s", what, strings.Join(set, ", ")))
	}
}

// Keys returns the keys of a struct type, in order.
func Keys(t reflect.Type) (keys []string) {
	for _, f := range fieldsOf(t) {
		keys = append(keys, f.key)
	}
	return keys
}
