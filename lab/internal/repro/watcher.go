package repro

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"flinklab/lab/internal/wait"
)

// LogMatch is the first line that was logged with one of an error's texts.
type LogMatch struct {
	// Services are those that logged the text.
	Services []string `json:"services"`
	Line     string   `json:"line"`
}

// watcher looks for texts in the logs of several services at once.
type watcher struct {
	texts []string
	// foundAll is closed once every text has been found.
	foundAll chan struct{}
	mutex    sync.Mutex
	found    map[string]*LogMatch
}

func newWatcher(texts []string) *watcher {
	return &watcher{texts: texts, foundAll: make(chan struct{}), found: map[string]*LogMatch{}}
}

func (w *watcher) read(service, line string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, text := range w.texts {
		if !strings.Contains(line, text) {
			continue
		}
		if w.found[text] == nil {
			w.found[text] = &LogMatch{Line: strings.TrimSpace(line)}
			if len(w.found) == len(w.texts) {
				close(w.foundAll)
			}
		}
		if match := w.found[text]; !slices.Contains(match.Services, service) {
			match.Services = append(match.Services, service)
		}
	}
}

// matches returns what has been found, in the order of the texts, and the first text that has not.
func (w *watcher) matches() (matches []LogMatch, missing string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, text := range w.texts {
		if match := w.found[text]; match != nil {
			services := slices.Sorted(slices.Values(match.Services))
			matches = append(matches, LogMatch{Services: services, Line: match.Line})
		} else if missing == "" {
			missing = text
		}
	}
	return matches, missing
}

// await returns once every text has been found, or after the timeout.
func (w *watcher) await(ctx context.Context, timeout time.Duration) {
	_ = wait.For(ctx, "the logs", timeout, func(context.Context) error {
		if _, missing := w.matches(); missing != "" {
			return errors.New(missing)
		}
		return nil
	})
}

// logWriter passes one service's log to a watcher. Each write is one whole line.
type logWriter struct {
	watcher *watcher
	service string
}

func (l logWriter) Write(line []byte) (int, error) {
	l.watcher.read(l.service, string(line))
	return len(line), nil
}
