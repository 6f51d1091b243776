package sqltext

import "strings"

// Option is one 'key' = 'value', without its quotes.
type Option struct{ Key, Value string }

// Options are in the order of the statement, and may repeat a key.
type Options []Option

// Values returns every value of a key. The key's letter case is ignored.
func (o Options) Values(key string) (values []string) {
	for _, option := range o {
		if strings.EqualFold(option.Key, key) {
			values = append(values, option.Value)
		}
	}
	return values
}

// Get returns the last value of a key, which is the one that Flink uses.
func (o Options) Get(key string) (value string, found bool) {
	values := o.Values(key)
	if len(values) == 0 {
		return "", false
	}
	return values[len(values)-1], true
}

// AllOptions returns the options of every WITH (...), SET (...) and OPTIONS hint in some SQL.
func AllOptions(sql string) (all Options) {
	r := newReader(sql)
	for !r.atEnd() {
		if r.acceptAny("WITH (", "SET (", "OPTIONS (") != "" {
			all = append(all, r.options()...)
		} else {
			r.next()
		}
	}
	return all
}

// ShownOptions returns the options in the output of SHOW CREATE TABLE, which has one on each line.
// That output is not always valid SQL: some releases of Flink do not double a quote inside a value or a comment.
// So each line is read by itself, and a value runs to the last quote of its line.
func ShownOptions(output string) map[string]string {
	options := map[string]string{}
	for line := range strings.Lines(output) {
		line = strings.TrimSuffix(strings.TrimSpace(line), ",")
		key, value, _ := strings.Cut(line, "' = '")
		key, opened := strings.CutPrefix(key, "'")
		value, closed := strings.CutSuffix(value, "'")
		if opened && closed {
			options[key] = strings.ReplaceAll(value, "''", "'")
		}
	}
	return options
}

// options reads a list of options, up to and including its closing parenthesis.
// It skips what is not an option, such as ${kafka}.
func (r *reader) options() (options Options) {
	for !r.atEnd() && !r.accept(")") {
		if option, ok := r.option(); ok {
			options = append(options, option)
		} else {
			r.next()
		}
	}
	return options
}

// option reads one option if it comes next.
func (r *reader) option() (Option, bool) {
	ahead := *r
	key, sign, value := ahead.next(), ahead.next(), ahead.next()
	validKey := key.isString() || key.isIdentifier() // a hint's key needs no quotes
	// If anything else follows, a quote is missing, and the value may be the first part of a password.
	complete := ahead.atEnd() || ahead.acceptAny(",", ";") != "" || ahead.peek().is(")")
	if !validKey || !sign.is("=") || !value.isString() || !complete {
		return Option{}, false
	}
	*r = ahead
	return Option{Key: key.value(), Value: value.value()}, true
}

// hints reads a /*+ ... */ if one comes next, and returns the options of its OPTIONS hints.
func (r *reader) hints() (options Options) {
	if !r.accept("/ * +") {
		return nil
	}
	for !r.atEnd() && !r.accept("* /") {
		if r.accept("OPTIONS (") {
			options = append(options, r.options()...)
		} else {
			r.next()
		}
	}
	return options
}
