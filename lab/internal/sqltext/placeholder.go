package sqltext

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/quote"
)

// SecretPrefix begins the name of each placeholder for a hidden value, as in ${LAB_SECRET_PASSWORD}.
// The value comes from the environment variable of that name. No other variable can be named.
const SecretPrefix = "LAB_SECRET_"

var (
	placeholder = lazy(`\$\{(` + SecretPrefix + `[A-Z0-9_]+)\}`)
	notInName   = lazy(`[^A-Z0-9]+`)
)

// Hider replaces secrets with placeholders. Each has its option's name and then, after two
// underscores, a tag that is the same wherever the value is.
type Hider struct {
	Secrets *Secrets
	// Key is the HMAC key of the tags. Without it, a reader cannot guess a value and check it against its tag.
	Key string
}

// SQL hides the secrets of a statement, and drops its comments.
func (h Hider) SQL(statement string) string {
	f := inSQL(WithoutComments(statement), h.Secrets)
	return f.replace(func(s secret) string { return h.hide(f, s, strings.ReplaceAll(f.text[s.from:s.to], "''", "'")) })
}

// Option hides the secrets in an option's value.
func (h Hider) Option(name, value string) string { return h.all(inOption(name, value)) }

// Config hides the secrets in a file of settings, and drops its comments.
func (h Hider) Config(file, text string) string { return h.all(inConfig(file, text)) }

func (h Hider) all(f *finder) string {
	return h.Secrets.repeats(f).replace(func(s secret) string { return h.hide(f, s, f.text[s.from:s.to]) })
}

func (h Hider) hide(f *finder, s secret, value string) string {
	if strings.Contains(value, Masked) {
		value = fmt.Sprint(s.from, f.text) // it was masked before, so nothing says that it equals another
	} else if inJAASQuotes(f.text, s.from, s.to) {
		value = unescapeJAAS(value)
	}
	return h.Placeholder(s.name, value)
}

// Placeholder returns the placeholder for a value of the named option.
func (h Hider) Placeholder(option, value string) string {
	const longest = 48
	name := strings.TrimPrefix(strings.ToUpper(option), "PROPERTIES.")
	name = notInName().ReplaceAllString(name, "_")
	name = strings.Trim(name[:min(len(name), longest)], "_")
	if name == "" {
		name = Unnamed
	}
	tag := hmac.New(sha256.New, []byte(h.Key))
	tag.Write([]byte(value))
	return fmt.Sprintf("${%s%s__%X}", SecretPrefix, name, tag.Sum(nil)[:6])
}

// Unnamed is in the placeholder of a value that belongs to no option.
const Unnamed = "VALUE"

func inJAASQuotes(text string, from, to int) bool {
	return strings.HasSuffix(text[:from], `="`) && strings.HasPrefix(text[to:], `"`)
}

// Placeholders returns the names of the placeholders for hidden values in a text, in order, with any repeats.
func Placeholders(text string) (names []string) {
	for _, m := range placeholder().FindAllStringSubmatch(text, -1) {
		names = append(names, m[1])
	}
	return names
}

// Supplied returns the values that the user has set for the placeholders in a text.
func Supplied(text string) (values []string) {
	for _, name := range Placeholders(text) {
		values = append(values, os.Getenv(name))
	}
	return values
}

// Fill puts the supplied values in place of their placeholders, in the value of an option or the text of a file.
func Fill(text string) (string, error) { return fill(text, func(int) byte { return code }) }

// FillSQL is Fill for statements, where a value stays inside its quotes whatever it holds.
func FillSQL(sql string) (string, error) {
	if !strings.Contains(sql, SecretPrefix) {
		return sql, nil
	}
	return fill(sql, pieces(sql).kindAt)
}

func fill(text string, kindAt func(int) byte) (string, error) {
	if !strings.Contains(text, SecretPrefix) {
		return text, nil
	}
	var out strings.Builder
	var missing []string
	copied, first, seen := 0, 0, map[string]bool{}
	for _, m := range placeholder().FindAllStringSubmatchIndex(text, -1) {
		name, kind := text[m[2]:m[3]], kindAt(m[0])
		if kind == comment {
			continue
		}
		value := os.Getenv(name)
		if value == "" && !seen[name] {
			seen[name] = true
			missing = append(missing, name)
			if len(missing) == 1 {
				first = m[0]
			}
		}
		if inJAASQuotes(text, m[0], m[1]) {
			value = unquoted(quote.JAAS(value))
		}
		if kind != code {
			value = strings.ReplaceAll(value, string(kind), string(kind)+string(kind))
		}
		out.WriteString(text[copied:m[0]])
		out.WriteString(value)
		copied = m[1]
	}
	if len(missing) > 0 {
		err := problem.Input("no value is set for %s", strings.Join(missing, ", ")).
			Try("Set each hidden value as an environment variable, as in: export %s='...'", missing[0])
		return "", &Error{1 + strings.Count(text[:first], "\n"), err}
	}
	return out.String() + text[copied:], nil
}
