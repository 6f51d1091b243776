package server

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/quote"
)

// Variables holds what each ${name} stands for in a service's settings.
type Variables map[string]string

// A variable of lab starts with a lower-case letter. Others, such as ${HOME}, are left for the container's shell.
var variable = regexp.MustCompile(`\$?\$\{([a-z][\w.-]*)\}`)

// VariablesOf returns the variables of the named service: its own values, and every service's as ${service.key}.
func VariablesOf(services model.Services, name string) Variables {
	variables := Variables{}
	for _, service := range services {
		for key, value := range service.Offers.Values {
			variables[service.Offers.Name+"."+key] = value
			if service.Name == name {
				variables[key] = value
			}
		}
	}
	return variables
}

// Check refuses a text with a variable that has no value.
func (v Variables) Check(text string) error {
	for _, match := range variable.FindAllStringSubmatch(text, -1) {
		if _, known := v[match[1]]; !known && !strings.HasPrefix(match[0], "$$") {
			return problem.Input("unknown variable %s", match[0]).Try("%s To leave it for a shell, write $%s.",
				problem.Suggest(match[1], slices.Sorted(maps.Keys(v))), match[0])
		}
	}
	return nil
}

// replace writes each value as format returns it. A doubled $ keeps the variable as text.
func (v Variables) replace(text string, format func(value string) string) string {
	return variable.ReplaceAllStringFunc(text, func(match string) string {
		if strings.HasPrefix(match, "$$") {
			return match[1:]
		}
		return format(v[match[len("${"):len(match)-len("}")]])
	})
}

func (v Variables) inText(text string) string {
	return v.replace(text, func(value string) string { return value })
}

func (v Variables) inValues(values map[string]string) map[string]string {
	filled := map[string]string{}
	for key, value := range values {
		filled[key] = v.inText(value)
	}
	return filled
}

// inCommand quotes the values that go into a shell's script, so that each stays one word.
func (v Variables) inCommand(words []string) (filled []string) {
	for i, word := range words {
		if i >= 2 && words[i-1] == "-c" && strings.HasSuffix(words[i-2], "sh") {
			filled = append(filled, v.replace(word, quote.Shell))
		} else {
			filled = append(filled, v.inText(word))
		}
	}
	return filled
}
