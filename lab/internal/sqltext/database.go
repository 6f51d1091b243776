package sqltext

import (
	"errors"
	"strings"
)

// In Flink's SQL a secret is the value of an option.
// This file adds what a database's own SQL needs, as in CREATE USER x PASSWORD 'abc'.

var (
	databaseToken = lazy(`'(?:[^']|'')*'|"[^"]*"|\$\{\w+\}|\$\w*\$|[\pL\w#$]+|;`)
	dollarQuote   = lazy(`\$\w*\$`)
	// unreadableSQL matches an escaped quote, rows of data between statements, a client's variable and a # comment.
	unreadableSQL = lazy(`(?im)\\'|\bFROM\s+stdin\b|^\s*\\set\b|^\s*#`)
	// nestedPassword matches a string that holds a statement with a password, or a format for one.
	nestedPassword = lazy(`(?i)\b(?:password|identified\b.*\bby)\s*(?:e?'|%)`)

	errUnknownSQL = errors.New("it has syntax in which lab cannot find the secrets")
)

// DatabaseSQL hides the secrets of a script for a database, and drops its comments.
// It fails if the script has syntax in which it cannot be sure to find them.
func (h Hider) DatabaseSQL(script string) (string, error) {
	hidden, passwords, err := replacePasswords(script, h.Placeholder)
	h.Secrets.Learn(passwords...)
	if err != nil {
		return "", err
	}
	return h.SQL(hidden), nil
}

// MaskDatabaseSQL masks the passwords in a script for a database. It fails as Hider.DatabaseSQL does.
func MaskDatabaseSQL(script string) (string, error) {
	masked, _, err := replacePasswords(script, func(string, string) string { return Masked })
	return masked, err
}

// PasswordsInDatabaseSQL returns the values in a script that are surely passwords.
func PasswordsInDatabaseSQL(script string) []string {
	_, passwords, _ := replacePasswords(script, func(string, string) string { return Masked })
	return passwords
}

func replacePasswords(script string, with func(name, value string) string) (string, []string, error) {
	bare := WithoutComments(script)
	p := &passwordHider{replacement: with}
	replaced := databaseToken().ReplaceAllStringFunc(bare, p.next)
	// If a dollar quote has gone, then what looked like a comment was a part of a string.
	lostQuote := len(dollarQuote().FindAllString(bare, -1)) != len(dollarQuote().FindAllString(script, -1))
	if _, err := Split(script); err != nil || lostQuote || p.unsure || unreadableSQL().MatchString(bare) {
		return "", p.passwords, errUnknownSQL
	}
	return replaced, p.passwords, nil
}

// passwordHider reads a script token by token. Once a statement has named a password, it hides all further strings.
type passwordHider struct {
	replacement func(name, value string) string
	passwords   []string
	// name is the word with which the current statement has named a password, or "".
	name string
	// previous is the token before, in lower case.
	previous string
	// unsure is set when a password may be in a form that cannot be hidden.
	unsure bool
}

func (p *passwordHider) next(token string) string {
	afterBy := p.name == "identified" && p.previous == "by"
	isPassword := afterBy || p.previous == "password"
	p.previous = strings.ToLower(token)
	switch {
	case token == ";":
		p.name = ""
	case strings.HasPrefix(token, "${"):
	case token[0] == '$' && dollarQuote().MatchString(token):
		p.unsure = p.unsure || isPassword
	case token[0] == '\'':
		if nestedPassword().MatchString(token) {
			p.name = "password"
		}
		if p.name != "" {
			return "'" + p.hide(strings.ReplaceAll(token[1:len(token)-1], "''", "'"), isPassword) + "'"
		}
	case token[0] == '"' && isPassword:
		return `"` + p.hide(token[1:len(token)-1], true) + `"`
	case afterBy && p.previous != "password":
		return p.hide(token, true)
	case namesPassword(strings.Trim(p.previous, `"`)):
		p.name = strings.Trim(p.previous, `"`)
	}
	return token
}

// hide also remembers a value that is surely a password, so that it is hidden in logs and records too.
func (p *passwordHider) hide(value string, isPassword bool) string {
	if names := Placeholders(value); value == "" || len(names) == 1 && value == "${"+names[0]+"}" {
		return value
	}
	if isPassword {
		p.passwords = append(p.passwords, value)
	}
	return p.replacement(p.name, value)
}

func namesPassword(word string) bool {
	return IsSecretName(word) || strings.Contains(word, "password") || word == "identified" || word == "crypt"
}

// HasPasswordClause reports whether a text, such as a command, holds SQL that sets a password.
func HasPasswordClause(text string) bool { return nestedPassword().MatchString(text) }
