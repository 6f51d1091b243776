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

// progressView shows progress: a line for each phase that has ended and, on a terminal,
// a live line below them for those that are running.
type progressView struct {
	out  io.Writer
	live *spinner.Spinner

	mutex   sync.Mutex
	running []*phase
	ended   []progress.Event
}

type phase struct {
	progress.Event
	announce *time.Timer
}

func newProgressView(out io.Writer) *progressView {
	v := &progressView{out: out}
	if terminal, ok := out.(*os.File); ok && isTerminal(terminal) && os.Getenv("TERM") != "dumb" {
		dots := spinner.CharSets[14]
		options := []spinner.Option{spinner.WithWriterFile(terminal), spinner.WithHiddenCursor(false)}
		v.live = spinner.New(dots, 100*time.Millisecond, options...)
	}
	return v
}

func (v *progressView) show(event progress.Event) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.live != nil {
		v.live.Stop()
		defer v.showRunning()
	}
	switch event.Kind {
	case progress.Began:
		v.running = append(v.running, &phase{event, time.AfterFunc(longPhase, func() { v.announce(event) })})
	case progress.Ended:
		v.end(event)
	case progress.Noticed:
		fmt.Fprintln(v.out, event.Title)
	}
}

func (v *progressView) announce(event progress.Event) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if v.live == nil && v.find(event) >= 0 {
		fmt.Fprintf(v.out, "  %s ...\n", event.Title)
	}
}

func (v *progressView) find(event progress.Event) int {
	same := func(p *phase) bool { return p.Title == event.Title && p.Start.Equal(event.Start) }
	return slices.IndexFunc(v.running, same)
}

func (v *progressView) end(event progress.Event) {
	if i := v.find(event); i >= 0 {
		v.running[i].announce.Stop()
		v.running = slices.Delete(v.running, i, i+1)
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

func (v *progressView) showRunning() {
	if len(v.running) == 0 {
		return
	}
	titles := make([]string, len(v.running))
	for i, p := range v.running {
		titles[i] = p.Title
	}
	since := v.running[0].Start
	v.live.Lock()
	v.live.PreUpdate = func(s *spinner.Spinner) {
		s.Suffix = fmt.Sprintf(" %s (%.0fs)", strings.Join(titles, " · "), time.Since(since).Seconds())
	}
	v.live.Unlock()
	v.live.Start()
}
