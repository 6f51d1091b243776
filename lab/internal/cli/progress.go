package cli

import (
	"context"
	"fmt"

	"flinklab/lab/internal/progress"
)

// withProgress shows the progress of all work under the returned context.
func (a *app) withProgress(ctx context.Context) context.Context {
	return progress.With(ctx, func(event progress.Event) {
		if event.Kind != progress.Ended {
			fmt.Fprintln(a.stderr, event.Title)
		}
	})
}
