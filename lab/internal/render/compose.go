package render

import (
	"regexp"
	"slices"
	"strings"
	"text/template"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/quote"
)

var composeFunctions = template.FuncMap{
	"text": text,
	"list": func(items []string) string {
		var texts []string
		for _, item := range items {
			texts = append(texts, text(item))
		}
		return "[" + strings.Join(texts, ", ") + "]"
	},
	"mount": func(mount model.Mount) string {
		if mount.Writable {
			return text("./" + mount.Source + ":" + mount.Target)
		}
		return text("./" + mount.Source + ":" + mount.Target + ":ro")
	},
	"prepend":      func(first string, rest []string) []string { return append([]string{first}, rest...) },
	"portVariable": portVariable,
	"dependencies": dependencies,
	"isAwaited":    isAwaited,
}

var (
	plainText = regexp.MustCompile(`^([a-zA-Z/]|\./)([\w./:-]*\w)?$`)
	keyword   = regexp.MustCompile(`(?i)^(null|true|false|yes|no|on|off|y|n)$`)
)

// text returns a value for the compose file, in quotes unless it is safe without.
func text(value string) string {
	if plainText.MatchString(value) && !keyword.MatchString(value) {
		return value
	}
	return quote.Compose(value)
}

// portVariable names the variable in .env that holds a published port.
func portVariable(key string) string {
	return "LAB_PORT_" + strings.ToUpper(strings.ReplaceAll(key, "-", "_"))
}

// dependencies returns the conditions on which Compose alone would start a service. lab has probes of its own.
func dependencies(services model.Services, service *model.Service) map[string]string {
	conditions := map[string]string{}
	for _, other := range services {
		switch {
		case !service.WaitsFor(other):
		case other.Once:
			conditions[other.Name] = "service_completed_successfully"
		case len(other.Ready.Command) > 0:
			conditions[other.Name] = "service_healthy"
		default:
			conditions[other.Name] = "service_started"
		}
	}
	return conditions
}

func isAwaited(services model.Services, service *model.Service) bool {
	return slices.ContainsFunc(services, func(other *model.Service) bool { return other.WaitsFor(service) })
}

func compose(f *model.Folder, lab *model.Lab) []byte {
	return f.Template(templates, "compose.yaml.tmpl", lab, composeFunctions)
}
