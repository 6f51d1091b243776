package repro

import (
	"slices"
	"strings"
	"sync"
)

// Sighting is a line of a log with a text that was waited for.
type Sighting struct {
	// Services are those that logged the text.
	Services []string `json:"services"`
	Line     string   `json:"line"`
}

// watcher looks for texts in the logs that are written to it.
type watcher struct {
	texts []string
	// all is closed once every text has been seen.
	all   chan struct{}
	mutex sync.Mutex
	seen  map[string]*Sighting
}

func newWatcher(texts []string) *watcher {
	return &watcher{texts: texts, all: make(chan struct{}), seen: map[string]*Sighting{}}
}

func (w *watcher) read(service, line string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, text := range w.texts {
		if !strings.Contains(line, text) {
			continue
		}
		if w.seen[text] == nil {
			w.seen[text] = &Sighting{Line: strings.TrimSpace(line)}
			if len(w.seen) == len(w.texts) {
				close(w.all)
			}
		}
		if sighting := w.seen[text]; !slices.Contains(sighting.Services, service) {
			sighting.Services = append(sighting.Services, service)
		}
	}
}

// sightings returns what has been seen, in the order of the texts, and the first text that has not.
func (w *watcher) sightings() (seen []Sighting, missing string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, text := range w.texts {
		if sighting := w.seen[text]; sighting != nil {
			seen = append(seen, Sighting{Services: slices.Sorted(slices.Values(sighting.Services)), Line: sighting.Line})
		} else if missing == "" {
			missing = text
		}
	}
	return seen, missing
}

// logWriter hands a watcher the log of one service, which a lab writes a whole line at a time.
type logWriter struct {
	watcher *watcher
	service string
}

func (l logWriter) Write(line []byte) (int, error) {
	l.watcher.read(l.service, string(line))
	return len(line), nil
}
