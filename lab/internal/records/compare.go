package records

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"flinklab/lab/internal/problem"
)

// Comparison checks records against the expected ones as they arrive. It keeps
// digests and a few samples, and reads the expected records again for a diff.
type Comparison struct {
	expected Source
	format   string
	digests  *digester
	// shapes holds the sets of parts that expected records specify, such as "key and value". The strictest is first.
	shapes  []parts
	tallies map[digest]tally
	counts  Counts
	surplus samples

	order  *order  // nil unless the order matters
	upsert *upsert // nil unless only the final state matters
}

// tally counts the records that have one digest.
type tally struct{ wanted, got int32 }

// Counts sums up a comparison.
type Counts struct {
	Expected   int
	Missing    int
	Duplicated int
	Unexpected int
}

// Expect starts a comparison. It ranges over expected now, and again for a diff.
func Expect(ctx context.Context, expected Source, rules Rules) (*Comparison, error) {
	if err := rules.Check(); err != nil {
		return nil, err
	}
	if rules.Format == "" {
		rules.Format = guessFormat(expected)
	}
	digests, err := newDigester(rules)
	if err != nil {
		return nil, err
	}
	c := &Comparison{expected: expected, format: rules.Format, digests: digests, tallies: map[digest]tally{}}
	if rules.Ordered {
		c.order = &order{next: map[int]int{}}
	}
	if rules.Upsert {
		c.upsert = &upsert{wanted: map[digest]digest{}, got: map[digest]digest{}}
	}
	if err := c.forEachExpected(ctx, c.want); err != nil {
		return nil, err
	}
	if len(c.shapes) == 0 {
		c.shapes = []parts{valuePart}
	}
	slices.SortFunc(c.shapes, func(a, b parts) int { return b.strictness() - a.strictness() })
	if rules.Upsert && c.onlySomeHaveKeys() {
		return nil, problem.Input("only some of the expected records have a key").
			Try("For upsert, give a key in all of them or in none.")
	}
	c.counts.Missing = c.counts.Expected
	return c, nil
}

func (c *Comparison) onlySomeHaveKeys() bool {
	firstHasKey := c.shapes[0].has(keyPart)
	return slices.ContainsFunc(c.shapes, func(shape parts) bool { return shape.has(keyPart) != firstHasKey })
}

// guessFormat looks at the first value that is not null. It ignores an error, which the next read reports.
func guessFormat(expected Source) string {
	for record, err := range expected {
		switch {
		case err != nil || looksLikeJSON(record.Value) && json.Valid(record.Value):
			return JSON
		case record.Value != nil:
			return Text
		}
	}
	return JSON
}

func (c *Comparison) forEachExpected(ctx context.Context, visit func(*Record, digest)) error {
	var current Record
	for record, err := range c.expected {
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		current = record
		current.given = cmp.Or(current.given, valuePart)
		if err := c.digests.values.checkIgnored(&current); err != nil {
			return err
		}
		visit(&current, c.digests.of(&current, current.given))
	}
	return nil
}

func (c *Comparison) want(record *Record, d digest) {
	if !slices.Contains(c.shapes, record.given) {
		c.shapes = append(c.shapes, record.given)
	}
	if c.upsert != nil && !c.replaceWanted(record, d) {
		return
	}
	if c.order != nil {
		c.order.wanted = append(c.order.wanted, d)
	}
	c.changeWanted(d, 1)
}

func (c *Comparison) changeWanted(d digest, by int32) {
	t := c.tallies[d]
	t.wanted += by
	if t.wanted == 0 {
		delete(c.tallies, d)
	} else {
		c.tallies[d] = t
	}
	c.counts.Expected += int(by)
}

// Add takes a record that has arrived.
func (c *Comparison) Add(record Record) {
	if c.upsert != nil {
		c.replaceGot(&record)
		return
	}
	c.count(&record)
}

// count matches a record with the strictest expected record that it fits and that is still missing.
// If there is none, the record is a duplicate or unexpected. It returns the digest that it counted the record under.
func (c *Comparison) count(record *Record) digest {
	var strictest digest
	repeated := false
	for i, shape := range c.shapes {
		d := c.digests.of(record, shape)
		t, expected := c.tallies[d]
		if t.got < t.wanted {
			c.tallies[d] = tally{t.wanted, t.got + 1}
			c.counts.Missing--
			c.order.follow(record, d)
			return d
		}
		if i == 0 || expected && !repeated {
			strictest, repeated = d, expected
		}
	}
	if repeated {
		t := c.tallies[strictest]
		c.tallies[strictest] = tally{t.wanted, t.got + 1}
		c.counts.Duplicated++
	} else {
		c.counts.Unexpected++
	}
	c.surplus.add(strictest, record)
	return strictest
}

// uncount undoes one call of count.
func (c *Comparison) uncount(d digest) {
	t, expected := c.tallies[d]
	switch {
	case !expected:
		c.counts.Unexpected--
	case t.got > t.wanted:
		c.counts.Duplicated--
	default:
		c.counts.Missing++
	}
	if expected {
		c.tallies[d] = tally{t.wanted, t.got - 1}
	}
	c.surplus.remove(d)
}

// Counts returns the state of the comparison in numbers.
func (c *Comparison) Counts() Counts { return c.counts }

// Matched tells whether exactly the expected records have arrived.
func (c *Comparison) Matched() bool { return c.counts.Missing == 0 && !c.hasErrors() }

// CannotMatch tells whether the comparison has already failed, so that no later record can make it match.
func (c *Comparison) CannotMatch() bool { return c.upsert == nil && c.hasErrors() }

func (c *Comparison) hasErrors() bool {
	return c.counts.Duplicated > 0 || c.counts.Unexpected > 0 || c.order.broken()
}
