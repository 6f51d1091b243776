package sqltext

import "strings"

// ValuesIn returns the values that Mask hides in a text.
func ValuesIn(text string) []string { return inText(text).values() }

// ValuesInSQL is ValuesIn for statements. It leaves out columns, and adds words in comments that look like keys.
func ValuesInSQL(sql string) []string {
	values := inSQL(sql, nil).values()
	for _, p := range pieces(sql) {
		if p.kind == comment {
			values = append(values, randomWords(sql[p.from:p.to])...)
		}
	}
	return values
}

// ValuesInConfig returns the values that MaskConfig hides in a file of settings.
func ValuesInConfig(file, text string) []string { return inConfig(file, text).values() }

// ValuesInOption returns what is not known to be harmless of an option's value.
func ValuesInOption(name, value string) []string { return inOption(name, value).values() }

// ValuesInArguments returns what is not known to be harmless of a program's arguments.
func ValuesInArguments(args []string) (values []string) {
	flag := ""
	for _, arg := range args {
		name, value, hasValue := strings.Cut(arg, "=")
		switch {
		case flag != "" && !strings.HasPrefix(arg, "--") && !strings.ContainsAny(arg, "'\n") && arg != "${kafka}":
			values = append(values, ValuesInOption(flag, arg)...)
		case hasValue && span(name, inName) == len(name):
			values = append(values, ValuesInOption(strings.TrimLeft(strings.TrimPrefix(name, "-D"), "-"), value)...)
		case IsSecretName(flag):
			values = append(values, arg)
		default:
			values = append(append(values, ValuesInSQL(arg)...), randomWords(arg)...)
			values = append(values, ValuesIn(arg)...)
		}
		flag = ""
		if strings.HasPrefix(arg, "-") && !hasValue && arg != "-D" {
			flag = strings.TrimLeft(arg, "-")
		}
	}
	return values
}

func inOption(name, value string) *finder {
	f := &finder{text: value}
	f.option(name, 0, len(value))
	return f
}

func (f *finder) values() (values []string) {
	for _, s := range f.secrets() {
		values = append(values, f.text[s.from:s.to])
		if s.name == mistyped { // a parser's error quotes the one word at which it stopped
			values = append(values, strings.FieldsFunc(f.text[s.from:s.to], func(r rune) bool { return !inWord(r) })...)
		}
	}
	return values
}

func randomWords(text string) (words []string) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !inName(r) }) {
		if looksRandom(word) {
			words = append(words, word)
		}
	}
	return words
}
