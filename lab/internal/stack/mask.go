package stack

import (
	"cmp"
	"context"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/sqltext"
)

// Mask hides secrets in text: the lab's own, what sqltext.Mask hides, and
// each value that was hidden in a statement or a setting of this lab.
func (l *Lab) Mask(text string) string { return l.masker()(text) }

func (l *Lab) masker() func(string) string {
	m := memoryOf(l)
	return func(text string) string {
		m.readFingerprints() // another command may be running statements
		return m.secrets.Mask(text)
	}
}

// Hider returns what hides the secrets that a lab knows of by now.
func Hider(l *Lab) sqltext.Hider {
	return sqltext.Hider{Secrets: memoryOf(l).secrets, Key: l.layout.Secrets.Store}
}

// UserPassword returns the password of a lab's user.
func UserPassword(l *Lab) string { return cmp.Or(l.Spec.Security.Password, l.layout.Secrets.User) }

type unmaskedKey struct{}

// Unmasked returns a context under which a lab's logs, errors and programs' output come as they are.
// It is for a caller that looks for a text in them, which masking must not hide. That caller masks what it keeps.
func Unmasked(ctx context.Context) context.Context {
	return context.WithValue(ctx, unmaskedKey{}, true)
}

func isUnmasked(ctx context.Context) bool { return ctx.Value(unmaskedKey{}) != nil }

func maskerFor(ctx context.Context, l *Lab) func(string) string {
	if isUnmasked(ctx) {
		return func(text string) string { return text }
	}
	return l.masker()
}

func maskErrorFor(ctx context.Context, l *Lab, err error) error {
	if isUnmasked(ctx) {
		return err
	}
	return l.MaskError(err)
}

// maskedError reads as its masked text, and is still its cause to errors.Is and errors.As.
type maskedError struct {
	text  string
	cause error
}

func (e maskedError) Error() string { return e.text }
func (e maskedError) Unwrap() error { return e.cause }

// MaskError is Mask for an error's message, log and next step.
func (l *Lab) MaskError(err error) error {
	if err == nil {
		return nil
	}
	original, mask := problem.Of(err), l.masker()
	masked := problem.Failure("%w", maskedError{mask(err.Error()), err}).WithLog(mask(original.Log))
	masked.Kind, masked.Next = original.Kind, mask(original.Next)
	return masked
}
