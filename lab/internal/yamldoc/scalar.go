package yamldoc

import (
	"errors"
	"reflect"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/sqltext"
)

// textOf returns a scalar as it was typed, so that 1.20 does not become 1.2.
func textOf(node *yaml.Node, f field) (string, error) {
	switch {
	case node.Kind != yaml.ScalarNode:
		return "", problem.Input("%s must be a single value, not a list or mapping", f.key).
			Try("Put text that holds brackets or \": \" in quotes, and write a nested option as one dotted key.")
	case isNull(node):
		return "", problem.Input("%s has no value", f.key).
			Try("Give it one or remove it. Text that is empty or starts with # needs quotes.")
	case f.required && strings.TrimSpace(node.Value) == "":
		return "", problem.Input("%s is empty", f.key).Try("%s", f.help)
	}
	return node.Value, nil
}

func storeScalar(node *yaml.Node, value reflect.Value, f field) error {
	text, err := textOf(node, f)
	if err != nil {
		return err
	}
	var parsed any
	switch {
	case value.Type() == reflect.TypeFor[time.Duration]():
		parsed, err = parseDuration(text, f)
	case value.Kind() == reflect.Bool:
		parsed, err = parseBool(text, f)
	case value.CanInt():
		parsed, err = parseInt(text, f)
	case len(f.enum) > 0:
		parsed, err = Choose(f.key, text, f.enum)
	case f.secret:
		parsed, err = sqltext.Fill(text)
		if fault, ok := errors.AsType[*sqltext.Error](err); ok {
			err = fault.Err
		}
	default:
		parsed = text
	}
	if err == nil {
		value.Set(reflect.ValueOf(parsed).Convert(value.Type()))
	}
	return err
}

func parseDuration(text string, f field) (time.Duration, error) {
	// Flink's own options are written as "10 s" and "1 min".
	duration, err := time.ParseDuration(strings.NewReplacer(" ", "", "min", "m").Replace(strings.ToLower(text)))
	if err != nil || duration < 0 {
		return 0, problem.Input("%s must be a length of time, not %q", f.key, Clip(text)).
			Try("Write it with a unit, as in 500ms, 30s or 2m.")
	}
	return duration, nil
}

func parseBool(text string, f field) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, problem.Input("%s must be true or false, not %q", f.key, Clip(text))
}

func parseInt(text string, f field) (int, error) {
	number, err := strconv.Atoi(strings.ReplaceAll(text, "_", ""))
	if err != nil || number < 0 {
		return 0, problem.Input("%s must be a whole number, not %q", f.key, Clip(text)).Try("%s", f.help)
	}
	return number, nil
}
