// Package mask keeps a lab's secrets out of what lab prints and saves.
package mask

import (
	"context"

	"flinklab/lab/internal/model"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/sqltext"
)

// Text hides secrets in text: the lab's own, what sqltext.Mask hides, and
// each value that was hidden in a statement or a setting of the lab.
func (m *Masker) Text(text string) string {
	m.readFingerprints() // another command may be running statements
	return m.secrets.Mask(text)
}

// Hider returns what replaces the lab's secrets with named placeholders.
func (m *Masker) Hider() sqltext.Hider { return sqltext.Hider{Secrets: m.secrets, Key: m.key} }

type offKey struct{}

// Off returns a context under which a lab's logs, errors and programs' output come as they are.
// It is for a caller that looks for a text in them, which masking must not hide. That caller masks what it keeps.
func Off(ctx context.Context) context.Context { return context.WithValue(ctx, offKey{}, true) }

// IsOff reports whether ctx comes from Off.
func IsOff(ctx context.Context) bool { return ctx.Value(offKey{}) != nil }

// Func returns the function that masks a lab's text under ctx.
func Func(ctx context.Context, lab *model.Lab) func(string) string {
	if IsOff(ctx) {
		return func(text string) string { return text }
	}
	return For(lab).Text
}

// maskedError reads as its masked text, and is still its cause to errors.Is and errors.As.
type maskedError struct {
	text  string
	cause error
}

func (e maskedError) Error() string { return e.text }
func (e maskedError) Unwrap() error { return e.cause }

// Error masks an error's message, log and next step.
func Error(lab *model.Lab, err error) error {
	if err == nil {
		return nil
	}
	original, m := problem.Of(err), For(lab)
	masked := problem.Failure("%w", maskedError{m.Text(err.Error()), err}).WithLog(m.Text(original.Log))
	masked.Kind, masked.Next = original.Kind, m.Text(original.Next)
	return masked
}
