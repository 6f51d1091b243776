package sqltext

import (
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

//go:embed harmless.txt
var harmlessText string

// allowList is harmless.txt: the names and patterns of each section.
type allowList struct {
	sections map[string]string
	patterns []allowPattern
}

type allowPattern struct{ pattern, section string }

var harmless = sync.OnceValue(func() allowList {
	list, section := allowList{sections: map[string]string{}}, ""
	for line := range strings.Lines(harmlessText) {
		line, _, _ = strings.Cut(line, "#")
		for name := range strings.FieldsSeq(line) {
			switch {
			case name[0] == '[':
				section = strings.Trim(name, "[]")
			case strings.Contains(name, "*"):
				list.patterns = append(list.patterns, allowPattern{name, section})
			default:
				list.sections[name] = section
			}
		}
	}
	return list
})

// lazy compiles a regular expression at its first use, which keeps the start of every command quick.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	optionPrefix = lazy(`^(?:(?:key|value)\.)?(?:properties\.)?` +
		`(?:listener\.name\.[^.]+\.(?:(?:plain|gssapi|oauthbearer|scram-sha-\d+)\.)?)?`)
	number = lazy(`^-?\d+(?:\.\d+)?(?:E-?\d+|-\d+)?$`)
	word   = lazy(`^(?:[a-z_-]+|[A-Z_-]+)$`)
	// neverSecret matches what is harmless under any name: a switch, a time or a size with its unit, a class.
	neverSecret = lazy(`^(?:(?i:true|false|none|all-unnamed|` +
		`\d{1,10}(?:\.\d+)? ?(?:ms|s|sec|m|min|h|d|(?:second|minute|hour|day|byte)s?|[kmg]?b|[kmg]))` +
		`|\[?(?:(?:class )?(?:org|com|io|net|javax?|kafka|software)(?:\.[a-z][a-z0-9_]*)+\.[A-Z][\w$]*(?:, ?)?)*\]?)$`)
)

// sectionOf returns the section of harmless.txt that lists an option, or "".
func sectionOf(name string) string {
	list, name := harmless(), strings.ToLower(strings.TrimSpace(name))
	if section, listed := list.sections[name]; listed {
		return section
	}
	name = name[len(optionPrefix().FindString(name)):]
	if section, listed := list.sections[name]; listed || IsSecretName(name) {
		return section
	}
	for _, p := range list.patterns {
		if matches, _ := path.Match(p.pattern, name); matches {
			return p.section
		}
	}
	return ""
}

// isHarmless reports whether an option's value may be shown. It is for values that are shown or hidden as a whole.
func isHarmless(section, name, value string) bool {
	switch {
	case value == "null" || value == "[hidden]": // how Kafka logs its settings
		return true
	case strings.EqualFold(name, "username"):
		return value == "flink" || value == "lab-admin" // a lab's own users; elsewhere it may be an API key
	case section == "setting" && word().MatchString(value):
		return true
	case (section == "setting" || section == "number") && number().MatchString(value):
		return true
	}
	return !IsSecretName(name) && neverSecret().MatchString(value)
}

// secretEndings is for free text, where a secret can be recognised only by its name.
var secretEndings = []string{
	"password", "passwd", "pwd", "passphrase", "secret", "token", "credential", "credentials", "userinfo",
	"authorization", "apikey", "accesskey", "secretkey", "privatekey", "accountkey", "keystorekey", "authparams",
	"accesssignature",
}

// IsSecretName reports whether something is named like a password.
func IsSecretName(name string) bool {
	letters := strings.Map(func(r rune) rune {
		if r == '.' || r == '-' || r == '_' {
			return -1
		}
		return r
	}, strings.ToLower(name))
	return slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(letters, ending) })
}

// looksRandom reports whether a text looks like a key or a token, and not like a word, a name or a number.
func looksRandom(text string) bool {
	const shortest = 8
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return !isAlphanumeric(r) }) {
		stem := strings.TrimRight(part, "0123456789") // as in taskmanager1
		if len(part) >= shortest && strings.ContainsAny(stem, "0123456789") {
			return true
		}
	}
	return false
}

func isAlphanumeric(r rune) bool { return r != '_' && inWord(r) }
