package explain

import (
	"cmp"
	"context"
	"io"
	"slices"
)

// maxEvidence is how many lines are kept to show a cause.
const maxEvidence = 3

// Confidence says how well a log supports a cause.
type Confidence string

// The degrees of confidence.
const (
	Proven   Confidence = "proven"   // the log has a message that only this cause gives
	Likely   Confidence = "likely"   // it has a symptom, and other lines point this way
	Possible Confidence = "possible" // it has a symptom, and no more
)

// Report is what a log shows.
type Report struct {
	// Causes are the proven ones, best first; or, when none is proven, the candidates.
	Causes []Cause `json:"causes"`
	// Otherwise names other possible causes, which the catalogue has no entry for. It is empty if a cause is proven.
	Otherwise []string `json:"otherwise,omitempty"`
	Lines     int      `json:"lines"`
}

// Cause is an entry that a log points to.
type Cause struct {
	ID         string     `json:"id"`
	Title      string     `json:"title"`
	Confidence Confidence `json:"confidence"`
	Evidence   []Evidence `json:"evidence"`
	Cause      string     `json:"cause"`
	Fix        string     `json:"fix"`
	// Check says how to confirm a cause that is not proven.
	Check string `json:"check,omitempty"`
	Repro string `json:"repro"`
}

// Evidence is a line of the log, with its secrets masked.
type Evidence struct {
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Explain reads a log of any size to its end, in constant memory.
func (c *Catalogue) Explain(ctx context.Context, log io.Reader) (Report, error) {
	s := &scan{catalogue: c, seen: map[*Sign]occurrence{}}
	lines, err := s.read(ctx, log)
	if err != nil {
		return Report{}, err
	}
	report := Report{Causes: []Cause{}, Lines: lines}
	for _, f := range c.rank(s.seen) {
		report.Causes = append(report.Causes, f.cause())
		for _, otherwise := range f.otherwise {
			if !f.proven() && !slices.Contains(report.Otherwise, otherwise) {
				report.Otherwise = append(report.Otherwise, otherwise)
			}
		}
	}
	return report, nil
}

// finding is what a log holds about one entry.
type finding struct {
	entry *Entry
	// by holds the signs seen, by what they mean.
	by        map[string][]occurrence
	otherwise []string
}

func (c *Catalogue) findingFor(entry *Entry, seen map[*Sign]occurrence) finding {
	f := finding{entry: entry, by: map[string][]occurrence{}}
	for i := range entry.Signs {
		if at, ok := seen[&entry.Signs[i]]; ok {
			f.by[entry.Signs[i].Means] = append(f.by[entry.Signs[i].Means], at)
		}
	}
	for _, name := range entry.Shares {
		shared := c.symptoms[name]
		for i := range shared.Signs {
			if at, ok := seen[&shared.Signs[i]]; ok {
				f.by[symptom] = append(f.by[symptom], at)
				f.otherwise = append(f.otherwise, shared.Otherwise)
			}
		}
	}
	return f
}

// rank returns the proven causes in the order of the log, because later errors often follow from earlier ones.
// If none is proven, it returns the candidates, those with the most signs first.
func (c *Catalogue) rank(seen map[*Sign]occurrence) []finding {
	var proven, candidates []finding
	hidden := map[string]bool{}
	for _, entry := range c.Entries {
		switch f := c.findingFor(entry, seen); {
		case f.proven():
			proven = append(proven, f)
			for _, id := range entry.Hides {
				hidden[id] = true
			}
		case len(f.by[symptom]) > 0 && len(f.by[against]) == 0:
			candidates = append(candidates, f)
		}
	}
	if len(proven) > 0 {
		proven = slices.DeleteFunc(proven, func(f finding) bool { return hidden[f.entry.ID] })
		slices.SortStableFunc(proven, func(a, b finding) int { return cmp.Compare(a.firstProof(), b.firstProof()) })
		return proven
	}
	slices.SortStableFunc(candidates, func(a, b finding) int {
		return cmp.Or(len(b.by[hint])-len(a.by[hint]), len(b.by[symptom])-len(a.by[symptom]))
	})
	return candidates
}

func (f finding) proven() bool { return len(f.by[proof]) > 0 }

func (f finding) firstProof() int64 {
	return slices.MinFunc(f.by[proof], func(a, b occurrence) int { return cmp.Compare(a.offset, b.offset) }).offset
}

func (f finding) cause() Cause {
	e := f.entry
	cause := Cause{
		ID: e.ID, Title: e.Title, Confidence: Possible,
		Cause: e.Cause, Fix: e.Fix, Check: e.Check, Repro: "lab repro " + e.ID,
	}
	switch {
	case f.proven():
		cause.Confidence, cause.Check = Proven, ""
	case len(f.by[hint]) > 0:
		cause.Confidence = Likely
	}
	for _, at := range slices.Concat(f.by[proof], f.by[symptom], f.by[hint]) {
		if len(cause.Evidence) < maxEvidence && !slices.Contains(cause.Evidence, at.evidence) {
			cause.Evidence = append(cause.Evidence, at.evidence)
		}
	}
	return cause
}
