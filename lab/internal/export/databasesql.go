package export

import (
	"errors"
	"regexp"
	"strings"

	"flinklab/lab/internal/sqltext"
)

// Package sqltext reads Flink's SQL, where a secret is the value of an option.
// This file adds what a database's own SQL needs, as in CREATE USER x PASSWORD 'abc'.

var (
	databaseToken = regexp.MustCompile(`'(?:[^']|'')*'|"[^"]*"|\$\{\w+\}|\$\w*\$|[\pL\w#$]+|;`)
	dollarQuote   = regexp.MustCompile(`\$\w*\$`)
	// unreadableSQL matches an escaped quote, rows of data between statements, a client's variable and a # comment.
	unreadableSQL = regexp.MustCompile(`(?im)\\'|\bFROM\s+stdin\b|^\s*\\set\b|^\s*#`)
	// nestedPassword matches a string that holds a statement with a password, or a format for one.
	nestedPassword = regexp.MustCompile(`(?i)\b(?:password|identified\b.*\bby)\s*(?:e?'|%)`)

	errUnknownSQL = errors.New("it has syntax in which lab cannot find the secrets")
)

// hideInDatabaseSQL hides the secrets of a script for a database, and drops its comments.
func hideInDatabaseSQL(hider sqltext.Hider, script string) (string, error) {
	bare := sqltext.WithoutComments(script)
	// If a dollar quote has gone, then what looked like a comment was a part of a string.
	lostQuote := len(dollarQuote.FindAllString(bare, -1)) != len(dollarQuote.FindAllString(script, -1))
	if _, err := sqltext.Split(script); err != nil || lostQuote || unreadableSQL.MatchString(bare) {
		return "", errUnknownSQL
	}
	passwords := &passwordHider{hider: hider}
	hidden := databaseToken.ReplaceAllStringFunc(bare, passwords.next)
	if passwords.unsure {
		return "", errUnknownSQL
	}
	return hider.SQL(hidden), nil
}

// passwordHider reads a script token by token. Once a statement has named a password, it hides all further strings.
type passwordHider struct {
	hider sqltext.Hider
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
	case token[0] == '$' && dollarQuote.MatchString(token):
		p.unsure = p.unsure || isPassword
	case token[0] == '\'':
		if nestedPassword.MatchString(token) {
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
	if names := sqltext.Placeholders(value); value == "" || len(names) == 1 && value == "${"+names[0]+"}" {
		return value
	}
	if isPassword {
		p.hider.Secrets.Learn(value)
	}
	return p.hider.Placeholder(p.name, value)
}

func namesPassword(word string) bool {
	return sqltext.IsSecretName(word) || strings.Contains(word, "password") || word == "identified" || word == "crypt"
}
