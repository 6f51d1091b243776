package export

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/sqltext"
)

// textOption is an option whose value sqltext shows, apart from logins and the secrets that it knows.
const textOption = "topic"

var (
	labVariable   = regexp.MustCompile(`\$?\$\{[a-z][\w.-]*\}`)
	shellVariable = regexp.MustCompile(`^\$(?:[A-Z_][A-Z0-9_]*|\{[A-Z_][A-Z0-9_]*\})$`)
	assignment    = regexp.MustCompile(`(?s)^((?:-D|-*)([\w.-]+)=)(.*)$`)
	// shellToken matches a word of a shell's script, or what ends a command.
	shellToken   = regexp.MustCompile(`(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\.|[^\s;|&\\])+|\\\n|[;|&\n]`)
	shellComment = regexp.MustCompile(`(?m)^[ \t]*#.*\n?`)
)

// serviceHider hides the secrets in a service's settings, and keeps each ${variable} as it is.
type serviceHider struct {
	sqltext.Hider
	// public holds the names, ports and paths that the exported scenario shows anyway.
	public map[string]bool
}

func newServiceHider(hider sqltext.Hider, services model.Services) serviceHider {
	public := map[string]bool{"localhost": true, "127.0.0.1": true, "0.0.0.0": true}
	for _, service := range services.Servers() {
		public[service.Name], public[service.Container.Volume] = true, true
		for _, port := range service.Ports {
			public[fmt.Sprint(port)] = true
		}
		for _, mount := range service.Container.Mounts {
			public[mount.Target], public[path.Dir(mount.Target)] = true, true
		}
	}
	return serviceHider{hider, public}
}

func (h serviceHider) options(options map[string]string) map[string]string {
	hidden := map[string]string{}
	for name, value := range options {
		hidden[name] = keepVariables(value, func(text string) string { return h.option(name, text) })
	}
	return hidden
}

// environment judges a variable such as DATABASE_URL as the option database.url.
func (h serviceHider) environment(variables map[string]string) map[string]string {
	hidden := map[string]string{}
	for name, value := range variables {
		option := strings.ReplaceAll(name, "_", ".")
		hidden[name] = keepVariables(value, func(text string) string { return h.option(option, text) })
	}
	return hidden
}

func (h serviceHider) option(name, value string) string {
	if h.public[value] && !sqltext.IsSecretName(name) {
		return value
	}
	h.Secrets.Learn(sqltext.ValuesInOption(name, value)...) // the service may have logged them
	return h.Option(name, value)
}

// keepVariables calls hide with a placeholder in the place of each ${variable}, because sqltext keeps placeholders.
func keepVariables(text string, hide func(string) string) string {
	var restore []string
	text = labVariable.ReplaceAllStringFunc(text, func(variable string) string {
		if strings.HasPrefix(variable, "$$") {
			return variable // it is plain text, and may be a part of a secret
		}
		standIn := fmt.Sprintf("${%s_VARIABLE_%d}", sqltext.SecretPrefix, len(restore))
		restore = append(restore, standIn, variable)
		return standIn
	})
	return strings.NewReplacer(restore...).Replace(hide(text))
}

// command hides the secrets among a program's arguments.
func (h serviceHider) command(words []string) (hidden []string) {
	previous := ""
	for i, word := range words {
		hide := func(text string) string { return h.argument(previous, text) }
		if i >= 2 && previous == "-c" && strings.HasSuffix(words[i-2], "sh") {
			hide = h.script
		}
		hidden = append(hidden, keepVariables(word, hide))
		previous = word
	}
	return hidden
}

// script hides the secrets among the words of a shell's script, and drops the lines that are comments.
func (h serviceHider) script(text string) string {
	previous := ""
	return shellToken.ReplaceAllStringFunc(shellComment.ReplaceAllString(text, ""), func(token string) string {
		if token == "\\\n" {
			return token // the command goes on
		}
		word, quote := token, ""
		if first := token[:1]; strings.Contains(`"'`, first) && len(token) > 1 && strings.HasSuffix(token, first) {
			word, quote = token[1:len(token)-1], first
		}
		if !shellVariable.MatchString(word) && !strings.Contains(";|&\n", token) {
			word = h.argument(previous, word)
		}
		previous = token
		return quote + word + quote
	})
}

// argument treats the value of a flag as an option's. It shows any other word, unless that looks like a secret.
func (h serviceHider) argument(previous, word string) string {
	flag := strings.TrimLeft(previous, "-")
	if strings.Contains(flag, "=") || hasJoinedPassword(previous) {
		flag = "" // it has its value already
	}
	isFlagValue := flag != "" && strings.HasPrefix(previous, "-") && !strings.HasPrefix(word, "-")
	if isFlagValue || sqltext.IsSecretName(flag) {
		return h.option(flag, word)
	}
	if parts := assignment.FindStringSubmatch(word); parts != nil {
		return parts[1] + h.option(parts[2], parts[3])
	}
	if hasJoinedPassword(word) {
		return "-p" + h.option("password", word[len("-p"):])
	}
	hidden := h.Option(textOption, word)
	looksSecret := len(sqltext.ValuesInArguments([]string{word})) > 0 || sqltext.HasPasswordClause(word)
	if hidden == word && looksSecret {
		return h.option("argument", word)
	}
	return hidden
}

// hasJoinedPassword reports whether a word is like -pSECRET, which is how some clients take a password.
func hasJoinedPassword(word string) bool {
	return strings.HasPrefix(word, "-p") && !slices.Contains([]string{"-p", "-port", "-password"}, word)
}
