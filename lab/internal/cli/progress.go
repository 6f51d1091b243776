package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/briandowns/spinner"

	"flinklab/lab/internal/progress"
)

// longPhase is how long a phase runs before plain output announces it.
const longPhase = 3 * time.Second

// view shows progress: a line for each phase that has ended and, on a terminal,
// a live line below them for those under way.
type view struct {
	out  io.Writer
	live *spinner.Spinner

	turn     sync.Mutex
	underWay []*phase
	ended    []progress.Event
}

type phase struct {
	progress.Event
	announce *time.Timer
}

// withProgress shows the progress of all work under the returned context.
func (a *app) withProgress(ctx context.Context) context.Context {
	a.view = &view{out: a.stderr}
	if terminal, ok := a.stderr.(*os.File); ok && isTerminal(terminal) && os.Getenv("TERM") != "dumb" {
		a.view.live = spinner.New(spinner.CharSets[14], 100*time.Millisecond, spinner.WithWriterFile(terminal), spinner.WithHiddenCursor(false))
	}
	return progress.With(ctx, a.view.show)
}

func (v *view) show(event progress.Event) {
	v.turn.Lock()
	defer v.turn.Unlock()
	if v.live != nil {
		v.live.Stop()
		defer v.showUnderWay()
	}
	switch event.Kind {
	case progress.Began:
		v.underWay = append(v.underWay, &phase{event, time.AfterFunc(longPhase, func() { v.announce(event) })})
	case progress.Ended:
		v.end(event)
	case progress.Noticed:
		fmt.Fprintln(v.out, event.Title)
	}
}

func (v *view) announce(event progress.Event) {
	v.turn.Lock()
	defer v.turn.Unlock()
	if v.live == nil && v.find(event) >= 0 {
		fmt.Fprintf(v.out, "  %s ...\n", event.Title)
	}
}

func (v *view) find(event progress.Event) int {
	return slices.IndexFunc(v.underWay, func(p *phase) bool { return p.Title == event.Title && p.Start.Equal(event.Start) })
}

func (v *view) end(event progress.Event) {
	if i := v.find(event); i >= 0 {
		v.underWay[i].announce.Stop()
		v.underWay = slices.Delete(v.underWay, i, i+1)
	}
	v.ended = append(v.ended, event)
	mark := "✓"
	if errors.Is(event.Err, context.Canceled) {
		return
	} else if event.Err != nil {
		mark = "✗"
	}
	fmt.Fprintf(v.out, "%s %s (%.1fs)\n", mark, event.Title, event.Took.Seconds())
}

func (v *view) showUnderWay() {
	if len(v.underWay) == 0 {
		return
	}
	titles := make([]string, len(v.underWay))
	for i, p := range v.underWay {
		titles[i] = p.Title
	}
	since := v.underWay[0].Start
	v.live.Lock()
	v.live.PreUpdate = func(s *spinner.Spinner) {
		s.Suffix = fmt.Sprintf(" %s (%.0fs)", strings.Join(titles, " · "), time.Since(since).Seconds())
	}
	v.live.Unlock()
	v.live.Start()
}
