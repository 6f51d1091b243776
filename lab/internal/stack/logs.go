package stack

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"flinklab/lab/internal/mask"
	"flinklab/lab/internal/runtime"
)

// Logs writes the masked logs of the named services, or of all. With more than
// one, each line starts with its service, and unless options.Follow is set
// they come one service after another.
func (c *Containers) Logs(ctx context.Context, services []string, options runtime.LogOptions, w io.Writer) error {
	containers, err := c.find(ctx, services...)
	if err != nil {
		return err
	}
	slices.SortFunc(containers, func(a, b runtime.Container) int { return cmp.Compare(a.Service, b.Service) })
	var mutex sync.Mutex
	hide := mask.Func(ctx, c.lab)
	copyLog := func(container runtime.Container) error {
		prefix := ""
		if len(containers) > 1 {
			prefix = fmt.Sprintf("%-12s | ", container.Service)
		}
		lines := &lineWriter{each: func(line string) error {
			mutex.Lock()
			defer mutex.Unlock()
			_, err := io.WriteString(w, prefix+hide(line))
			return err
		}}
		err := c.runtime.Logs(ctx, container, options, lines)
		closeErr := lines.Close()
		return cmp.Or(err, closeErr)
	}
	if options.Follow {
		return inParallel(containers, copyLog)
	}
	for _, container := range containers {
		if err := copyLog(container); err != nil {
			return err
		}
	}
	return nil
}
