package runner

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"flinklab/lab/internal/problem"
)

// programLimit is how long a command or a job's main method may run.
const programLimit = 10 * time.Minute

// runProgram keeps what a program prints, which must include each of prints.
func (r *Attached) runProgram(ctx context.Context, prints []string, run func(context.Context, *printed) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, programLimit, problem.Failure("the program is still running after %s", programLimit))
	defer cancel()
	out := newPrinted(prints)
	err := run(ctx, out)
	r.step.Output = out.start()
	if missing := out.missing(); err == nil && len(missing) > 0 {
		return problem.Failure("the program did not print %s", quoted(missing))
	}
	return err
}

func quoted(texts []string) string { return `"` + strings.Join(texts, `" or "`) + `"` }

// printed looks for texts in output of any length, and keeps its start.
type printed struct {
	turn   sync.Mutex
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
	p.turn.Lock()
	defer p.turn.Unlock()
	room := maxOutput - len(p.kept)
	p.kept, p.cut = append(p.kept, data[:min(len(data), room)]...), p.cut || len(data) > room
	p.tail = append(p.tail, data...)
	p.sought = slices.DeleteFunc(p.sought, func(text string) bool { return bytes.Contains(p.tail, []byte(text)) })
	p.tail = slices.Delete(p.tail, 0, max(0, len(p.tail)-p.longest))
	return len(data), nil
}

func (p *printed) missing() []string {
	p.turn.Lock()
	defer p.turn.Unlock()
	return slices.Clone(p.sought)
}

// start returns whole lines only, because half a secret would escape masking.
func (p *printed) start() string {
	p.turn.Lock()
	defer p.turn.Unlock()
	if p.cut {
		return string(p.kept[:bytes.LastIndexByte(p.kept, '\n')+1]) + "...\n"
	}
	return string(p.kept)
}
