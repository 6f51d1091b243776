package yamldoc

import "reflect"

// FillFrom gives each field of target that was not given the value that it has in defaults.
// Mappings are merged key by key. A list that was given replaces the default one.
// Both point to structs of one type, and target may share memory with defaults afterwards.
func (d *Document) FillFrom(target, defaults any) {
	d.fill(reflect.ValueOf(target).Elem(), reflect.ValueOf(defaults).Elem())
}

func (d *Document) fill(value, fallback reflect.Value) {
	switch {
	case fallback.IsZero():
	case value.Kind() == reflect.Struct:
		for i := range value.NumField() {
			d.fill(value.Field(i), fallback.Field(i))
		}
	case value.IsZero():
		// A false or a 0 that was written wins over the default.
		if !d.Given(value.Addr().Interface()) {
			value.Set(fallback)
		}
	case value.Kind() == reflect.Map:
		d.fillMap(value, fallback)
	case value.Kind() == reflect.Pointer && value.Elem().Kind() == reflect.Struct:
		d.fill(value.Elem(), fallback.Elem())
	}
}

func (d *Document) fillMap(entries, fallback reflect.Value) {
	for key, item := range fallback.Seq2() {
		own := entries.MapIndex(key)
		switch {
		case !own.IsValid():
			entries.SetMapIndex(key, item)
		case own.Kind() == reflect.Struct || own.Kind() == reflect.Pointer:
			merged := reflect.New(own.Type()).Elem()
			merged.Set(own)
			d.fill(merged, item)
			entries.SetMapIndex(key, merged)
		}
	}
}
