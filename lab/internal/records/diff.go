package records

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// maxShown is how many records of each kind a diff shows.
const maxShown = 10

// Diff tells how the records that arrived differ from the expected ones.
type Diff struct {
	Counts
	OutOfOrder bool
	// Lines show samples: "-" starts what is missing, and "+" what should not be there.
	Lines []string
	// details holds the whole values for each line that compares one field. The key is the index in Lines.
	details map[int]difference
}

// Summary returns the counts as one line.
func (d Diff) Summary() string {
	var errs []string
	if d.Missing > 0 {
		errs = append(errs, fmt.Sprintf("%d missing", d.Missing))
	}
	if d.Duplicated > 0 {
		errs = append(errs, fmt.Sprintf("%d duplicated", d.Duplicated))
	}
	if d.Unexpected > 0 {
		errs = append(errs, fmt.Sprintf("%d unexpected", d.Unexpected))
	}
	if d.OutOfOrder {
		errs = append(errs, "out of order")
	}
	got := d.Expected - d.Missing + d.Duplicated + d.Unexpected
	summary := fmt.Sprintf("expected %s, got %d", Amount(d.Expected), got)
	if len(errs) == 0 {
		return summary
	}
	return summary + ": " + strings.Join(errs, ", ")
}

// String returns the samples, one a line. It is empty for a match.
func (d Diff) String() string { return strings.Join(d.Lines, "\n") }

// Diff describes the current state of the comparison.
func (c *Comparison) Diff(ctx context.Context) (Diff, error) {
	diff := Diff{Counts: c.counts, OutOfOrder: c.order.broken(), details: map[int]difference{}}
	missing, early, err := c.reread(ctx)
	if err != nil {
		return diff, err
	}
	var duplicated, unexpected []*sample
	for _, s := range c.surplus.inOrder() {
		if _, expected := c.tallies[s.digest]; expected {
			duplicated = append(duplicated, s)
		} else {
			unexpected = append(unexpected, s)
		}
	}
	paired, unexpected := c.showMissing(&diff, missing, unexpected)
	c.showSurplus(&diff, "unexpected", unexpected, c.counts.Unexpected-paired)
	c.showSurplus(&diff, "duplicated", duplicated, c.counts.Duplicated)
	if early != nil {
		diff.add("+", "too early", show(early, early.given), lineOf(early))
		diff.add("-", "due first", show(c.order.late, c.shownParts()), placeOf(c.order.late))
	}
	return diff, nil
}

// reread finds the first missing records, and the one that came too early, among the expected ones.
func (c *Comparison) reread(ctx context.Context) (missing []*sample, early *Record, err error) {
	if c.counts.Missing == 0 && !c.order.broken() {
		return nil, nil, nil
	}
	var found samples
	err = c.forEachExpected(ctx, func(record *Record, d digest) {
		if early == nil && c.order.broken() && d == c.order.early {
			early = new(record.clone())
		}
		if len(found.byDigest) < maxShown && c.tallies[d].got < c.tallies[d].wanted {
			found.add(d, record)
		}
	})
	return found.inOrder(), early, err
}

// showMissing adds the missing records to diff. Below each comes the most similar unexpected record, if there is one.
func (c *Comparison) showMissing(diff *Diff, missing, unexpected []*sample) (paired int, unpaired []*sample) {
	left := c.counts.Missing
	pairs := c.pair(missing, unexpected)
	for _, s := range missing {
		t := c.tallies[s.digest]
		copies := int(t.wanted - t.got)
		left -= copies
		diff.add("-", "missing", show(&s.Record, s.given), lineOf(&s.Record), times(copies), c.malformed(s.Value))
		if near, found := pairs[s]; found {
			got := &near.Record
			diff.add("+", "unexpected", show(got, s.given), placeOf(got), times(near.times), c.malformed(got.Value))
			for _, difference := range near.differences {
				difference.label = labelOf(difference.name, s.Value, near.Value)
				diff.details[len(diff.Lines)] = difference
				diff.add(" ", "", difference.String())
			}
			paired += near.times
			unexpected = slices.DeleteFunc(unexpected, func(other *sample) bool { return other == near.sample })
		}
	}
	diff.addRest("-", "missing", left)
	return paired, unexpected
}

func (c *Comparison) showSurplus(diff *Diff, kind string, surplus []*sample, left int) {
	for _, s := range surplus[:min(len(surplus), maxShown)] {
		count := times(s.times)
		if t, expected := c.tallies[s.digest]; expected {
			count = fmt.Sprintf("%d times instead of %d", t.got, t.wanted)
		}
		diff.add("+", kind, show(&s.Record, c.shownParts()), placeOf(&s.Record), count)
		left -= s.times
	}
	diff.addRest("+", kind, left)
}

// malformed returns a note if a value is not valid in its format, and so was compared as text.
func (c *Comparison) malformed(value []byte) string {
	if _, valid := c.digests.values.normalize(nil, value); valid || value == nil || c.format == Text {
		return ""
	}
	return "not valid " + strings.ToUpper(c.format)
}

// shownParts returns every part that at least one expected record specifies.
func (c *Comparison) shownParts() parts {
	shown := valuePart
	if c.upsert != nil {
		shown |= keyPart
	}
	for _, shape := range c.shapes {
		shown |= shape
	}
	return shown
}

func (d *Diff) add(sign, kind, text string, notes ...string) {
	notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" })
	if len(notes) > 0 {
		text += "  (" + strings.Join(notes, ", ") + ")"
	}
	d.Lines = append(d.Lines, diffLine(sign, kind, text))
}

func diffLine(sign, kind, text string) string { return fmt.Sprintf("%s %-10s  %s", sign, kind, text) }

func (d *Diff) addRest(sign, kind string, left int) {
	if left > 0 {
		d.add(sign, kind, fmt.Sprintf("... and %d more", left))
	}
}
