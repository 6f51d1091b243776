package runner

import (
	"bytes"
	"slices"
	"strings"
	"sync"
)

func quoted(texts []string) string { return `"` + strings.Join(texts, `" or "`) + `"` }

// printed looks for texts in output of any length, and keeps its start.
type printed struct {
	mu     sync.Mutex
	sought []string
	kept   []byte
	cut    bool
	// tail is the end of the output so far, where a text may have begun.
	tail    []byte
	longest int
}

func newPrinted(texts []string) *printed {
	p := &printed{sought: slices.Clone(texts)}
	for _, text := range texts {
		p.longest = max(p.longest, len(text))
	}
	return p
}

func (p *printed) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	room := maxOutput - len(p.kept)
	p.kept, p.cut = append(p.kept, data[:min(len(data), room)]...), p.cut || len(data) > room
	p.tail = append(p.tail, data...)
	p.sought = slices.DeleteFunc(p.sought, func(text string) bool { return bytes.Contains(p.tail, []byte(text)) })
	p.tail = slices.Delete(p.tail, 0, max(0, len(p.tail)-p.longest))
	return len(data), nil
}

func (p *printed) missing() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.sought)
}

// start returns whole lines only, because half a secret would escape masking.
func (p *printed) start() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cut {
		return string(p.kept[:bytes.LastIndexByte(p.kept, '\n')+1]) + "...\n"
	}
	return string(p.kept)
}
