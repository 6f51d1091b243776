package stack

import (
	"strings"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/quote"
	"flinklab/lab/internal/sqltext"
)

// minMasked is the length from which a password is hidden wherever it stands.
// A shorter one, such as "kafka", is hidden only where it is given as a
// password: hiding it everywhere would mangle the text and give it away.
const minMasked = 8

// Mask hides the lab's secrets in text, and whatever else looks like a password.
func (l *Lab) Mask(text string) string { return l.masker()(text) }

func (l *Lab) masker() func(string) string {
	secrets := l.layout.Secrets.Passwords()
	if password := l.Spec.Security.Password; len(password) >= minMasked {
		unquoted := func(quoted string) string { return quoted[1 : len(quoted)-1] }
		inJAAS := unquoted(quote.JAAS(password))
		secrets = append(secrets, quote.Properties(inJAAS), unquoted(quote.SQL(inJAAS)), inJAAS, unquoted(quote.SQL(password)), password)
	}
	return func(text string) string {
		for _, secret := range secrets {
			text = strings.ReplaceAll(text, secret, sqltext.Masked)
		}
		return sqltext.Mask(text)
	}
}

// maskedError reads as its masked text, and is still its cause to errors.Is and errors.As.
type maskedError struct {
	text  string
	cause error
}

func (e maskedError) Error() string { return e.text }
func (e maskedError) Unwrap() error { return e.cause }

// MaskError is Mask for an error's message and log.
func (l *Lab) MaskError(err error) error {
	if err == nil {
		return nil
	}
	original := problem.Of(err)
	masked := problem.Failure("%w", maskedError{l.Mask(err.Error()), err}).WithLog(l.Mask(original.Log))
	masked.Kind = original.Kind
	return masked
}
