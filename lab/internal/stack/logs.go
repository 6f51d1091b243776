package stack

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"flinklab/lab/internal/engine"
)

// Logs writes the masked logs of the named services, or of all. With more than
// one, each line starts with its service, and unless options.Follow is set
// they come one service after another.
func (l *Lab) Logs(ctx context.Context, services []string, options engine.LogOptions, w io.Writer) error {
	containers, err := l.containersOf(ctx, services...)
	if err != nil {
		return err
	}
	slices.SortFunc(containers, func(a, b engine.Container) int { return cmp.Compare(serviceOf(a), serviceOf(b)) })
	var turn sync.Mutex
	mask := maskerFor(ctx, l)
	copyLog := func(container engine.Container) error {
		prefix := ""
		if len(containers) > 1 {
			prefix = fmt.Sprintf("%-12s | ", serviceOf(container))
		}
		lines := &lineWriter{each: func(line string) error {
			turn.Lock()
			defer turn.Unlock()
			_, err := io.WriteString(w, prefix+mask(line))
			return err
		}}
		return cmp.Or(l.host.Engine.Logs(ctx, container.ID, options, lines), lines.Close())
	}
	if options.Follow {
		return each(containers, copyLog)
	}
	for _, container := range containers {
		if err := copyLog(container); err != nil {
			return err
		}
	}
	return nil
}

// lineWriter passes on whole lines, so that a secret is never split between two writes.
type lineWriter struct {
	each    func(line string) error
	partial []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for line := range bytes.Lines(data) {
		if w.partial = append(w.partial, line...); line[len(line)-1] != '\n' {
			break
		}
		if err := w.each(string(w.partial)); err != nil {
			return 0, err
		}
		w.partial = w.partial[:0]
	}
	return len(data), nil
}

// Close passes on a last line that has no end.
func (w *lineWriter) Close() error {
	if len(w.partial) == 0 {
		return nil
	}
	_, err := w.Write([]byte{'\n'})
	return err
}
