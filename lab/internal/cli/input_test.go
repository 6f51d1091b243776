package cli

import (
	"context"
	"io"
	"testing"
	"testing/synctest"
)

// silentInput interrupts the command that reads it, and gives nothing until the test is over.
type silentInput struct {
	interrupt func()
	over      <-chan struct{}
}

func (s silentInput) Read([]byte) (int, error) {
	s.interrupt()
	<-s.over
	return 0, io.EOF
}

func TestAnInterruptEndsAWaitForInput(t *testing.T) {
	for _, command := range []string{"sql", "explain"} {
		synctest.Test(t, func(t *testing.T) {
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			input := silentInput{interrupt, t.Context().Done()}
			if code := Run(ctx, []string{command}, input, io.Discard, io.Discard); code != exitInterrupted {
				t.Errorf("%s exits %d", command, code)
			}
		})
	}
}
