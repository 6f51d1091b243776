package yamldoc

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/userfile"
)

// decoder fills in a struct, and records positions and problems in its document.
type decoder struct{ *Document }

// decode stores node in value, which f describes. The library's own decoding
// stops at some faults, knows no nearest key, and forgets the lines.
func (d decoder) decode(node *yaml.Node, value reflect.Value, f field) {
	target := value.Addr().Interface()
	if !d.Given(target) {
		d.at[target] = Position{d.name, node.Line}
	}
	if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		d.at[blockText{target}] = Position{d.name, node.Line + 1}
	}
	if err := d.store(node, value, f); err != nil {
		d.Report(target, err)
		d.broken[target] = true
	}
}

func (d decoder) store(node *yaml.Node, value reflect.Value, f field) error {
	switch target := value.Addr().Interface().(type) {
	case *userfile.File:
		return d.storeFile(node, target, f)
	case Custom:
		return target.DecodeYAML(Value{d, node, f})
	}
	switch value.Kind() {
	case reflect.Pointer:
		if !isNull(node) || value.Type().Elem().Kind() != reflect.String {
			value.Set(reflect.New(value.Type().Elem()))
			d.at[value.Interface()] = d.Position(value.Addr().Interface())
			d.decode(node, value.Elem(), f)
		}
		return nil
	case reflect.Struct:
		return d.storeStruct(node, value, f)
	case reflect.Map:
		return d.storeMap(node, value, f)
	case reflect.Slice:
		d.storeSlice(node, value, f)
		return nil
	default:
		return storeScalar(node, value, f)
	}
}

func (d decoder) storeFile(node *yaml.Node, file *userfile.File, f field) error {
	name, err := textOf(node, f)
	if err != nil {
		return err
	}
	if name == "" {
		return problem.Input("%s is empty", f.key).Try("%s", f.help)
	}
	*file, err = d.Find(name, f.folder)
	return err
}

func (d decoder) storeSlice(node *yaml.Node, value reflect.Value, f field) {
	var items []*yaml.Node
	if !isNull(node) {
		items = itemsOf(node)
	}
	value.Set(reflect.MakeSlice(value.Type(), len(items), len(items)))
	for i, item := range items {
		d.decode(item, value.Index(i), f)
	}
}

func (d decoder) storeMap(node *yaml.Node, value reflect.Value, f field) error {
	if isNull(node) {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		return notMapping(f)
	}
	value.Set(reflect.MakeMap(value.Type()))
	for _, p := range d.pairs(node) {
		d.storeEntry(p, value)
	}
	return nil
}

func (d decoder) storeEntry(p pair, entries reflect.Value) {
	if entries.IsNil() {
		entries.Set(reflect.MakeMap(entries.Type()))
	}
	at := Position{d.name, p.key.Line}
	item := reflect.New(entries.Type().Elem()).Elem()
	if item.Kind() == reflect.Pointer {
		d.at[item.Addr().Interface()] = at
	}
	d.decode(p.value, item, field{key: p.key.Value, secret: true})
	entries.SetMapIndex(reflect.ValueOf(p.key.Value), item)
	d.at[Entry(entries.Interface(), p.key.Value)] = at
}

func (d decoder) storeStruct(node *yaml.Node, value reflect.Value, f field) error {
	owner, fields := value.Addr().Interface(), fieldsOf(value.Type())
	pairs, err := d.structPairs(node, value.Type(), f)
	if err != nil {
		for _, inner := range fields {
			d.broken[value.FieldByIndex(inner.index).Addr().Interface()] = true
		}
		return err
	}
	for _, p := range pairs {
		i := slices.IndexFunc(fields, func(f field) bool { return strings.EqualFold(f.key, p.key.Value) })
		if other := otherKeys(value); i < 0 && other.IsValid() {
			d.storeEntry(p, other)
			continue
		}
		if i < 0 {
			d.reportNode(p.key, unknownKey(p.key.Value, value.Type()))
			d.broken[owner] = true
			continue
		}
		target := value.FieldByIndex(fields[i].index)
		if first, ok := d.at[target.Addr().Interface()]; ok {
			d.reportNode(p.key, repeated(fields[i].key, first.Line))
			continue
		}
		d.at[target.Addr().Interface()] = Position{d.name, p.key.Line}
		d.decode(p.value, target, fields[i])
	}
	d.finishStruct(value, fields, f)
	return nil
}

// structPairs returns the keys of a mapping, or those that a bare value stands for.
func (d decoder) structPairs(node *yaml.Node, t reflect.Type, f field) ([]pair, error) {
	short, hasShort := shortField(t)
	switch {
	case node.Kind == yaml.MappingNode:
		return d.pairs(node), nil
	case isNull(node):
		return nil, nil
	case choiceOf(t) != "" && node.Kind == yaml.ScalarNode:
		return []pair{{node, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}}}, nil
	case hasShort && (node.Kind == yaml.ScalarNode || short.typ.Kind() == reflect.Slice):
		return []pair{{&yaml.Node{Kind: yaml.ScalarNode, Value: short.key, Line: node.Line}, node}}, nil
	}
	return nil, notMapping(f)
}

// finishStruct reports the required keys that are missing, and fills in a Position field.
func (d decoder) finishStruct(value reflect.Value, fields []field, f field) {
	owner := value.Addr().Interface()
	for _, inner := range fields {
		target := value.FieldByIndex(inner.index).Addr().Interface()
		if inner.required && !d.Given(target) {
			d.Report(owner, problem.Input("%s needs %q", f.key, inner.key).Try("%s", inner.help))
			d.broken[target] = true
		}
	}
	for declared, inner := range value.Fields() {
		if declared.IsExported() && declared.Type == reflect.TypeFor[Position]() {
			inner.Set(reflect.ValueOf(d.Position(owner)))
		}
	}
}

func unknownKey(key string, t reflect.Type) error {
	return problem.Unknown(cmp.Or(choiceOf(t), "key"), Clip(key), Keys(t))
}

func notMapping(f field) error {
	return problem.Input("%s must be a mapping of keys to values", f.key).
		Try("Write each as `key: value`, with a space after the colon.")
}
