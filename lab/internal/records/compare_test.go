package records

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "flinklab/lab/internal/seeded"
)

type failer interface{ Fatal(...any) }

// compare writes both sides in one layout. What arrives is in partition 0 unless it says otherwise.
func compare(t failer, rules Rules, layout Layout, expected, arrived []string) *Comparison {
	c, err := Expect(context.Background(), Inline(expected, layout), rules)
	if err != nil {
		t.Fatal(err)
	}
	all, err := collect(Inline(arrived, layout))
	if err != nil {
		t.Fatal(err)
	}
	for offset, record := range all {
		record.Partition, record.Offset = max(record.Partition, 0), int64(offset)
		c.Add(record)
	}
	return c
}

func diffOf(t failer, c *Comparison) string {
	diff, err := c.Diff(context.Background())
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(diff.Summary() + "\n" + diff.String())
}

func TestDiff(t *testing.T) {
	long := strings.Repeat("中", 100)
	for name, c := range map[string]struct {
		rules             Rules
		envelope          bool
		expected, arrived []string
		want              string
	}{
		"every kind": {
			expected: []string{`{"id":1,"sum":{"eur":1.50}}`, `{"id":2}`, `{"lost":3}`},
			arrived:  []string{`{"id":2}`, `{"sum":{"eur":1.51},"id":1}`, `{"id":2}`, "\x1b[2J"},
			want: `expected 3 records, got 4: 2 missing, 1 duplicated, 2 unexpected
- missing     {"id":1,"sum":{"eur":1.50}}
+ unexpected  {"sum":{"eur":1.51},"id":1}  (partition 0, offset 1)
              sum.eur: expected 1.5, got 1.51
- missing     {"lost":3}
+ unexpected  "\x1b[2J"  (partition 0, offset 3)
+ duplicated  {"id":2}  (partition 0, offset 2, 2 times instead of 1)`,
		},
		"a column": {
			rules: Rules{Format: CSV}, expected: []string{"1,a,x"}, arrived: []string{`1,"b",x`},
			want: `expected 1 record, got 1: 1 missing, 1 unexpected
- missing     1,a,x
+ unexpected  1,"b",x  (partition 0, offset 0)
              column 2: expected "a", got "b"`,
		},
		"the end of a long text": {
			expected: []string{long + "a"}, arrived: []string{long + "b"},
			want: `expected 1 record, got 1: 1 missing, 1 unexpected
- missing     ` + long[:240] + `... [301 bytes]
+ unexpected  ` + long[:240] + `... [301 bytes]  (partition 0, offset 0)
              value: expected ...中中中中中中中a", got ...中中中中中中中b"`,
		},
		"a typo in the expected JSON": {
			rules: Rules{Format: JSON}, expected: []string{`{"a":1,}`},
			want: "expected 1 record, got 0: 1 missing\n- missing     {\"a\":1,}  (not valid JSON)",
		},
		"texts that look the same": {
			expected: []string{"cafe\u0301"}, arrived: []string{"caf\u00e9"},
			want: "expected 1 record, got 1: 1 missing, 1 unexpected\n" +
				"- missing     cafe\u0301\n" +
				"+ unexpected  caf\u00e9  (partition 0, offset 0)\n" +
				`              value: expected "cafe\u0301", got "caf\u00e9"`,
		},
		"order": {
			rules: Rules{Ordered: true}, expected: []string{"a", "b", "c"}, arrived: []string{"a", "c", "b"},
			want: `expected 3 records, got 3: out of order
+ too early   c
- due first   b  (partition 0, offset 2)`,
		},
		"no order across partitions": {
			rules: Rules{Ordered: true}, envelope: true,
			expected: []string{`{"value":"a"}`, `{"value":"b"}`},
			arrived:  []string{`{"value":"b","partition":1}`, `{"value":"a"}`},
			want:     "expected 2 records, got 2",
		},
		"only the parts that are given": {
			envelope: true,
			expected: []string{`{"value":"v"}`, `{"value":"v","key":"k"}`, `{"headers":{"a":"1","b":"2"}}`},
			arrived: []string{
				`{"key":"k","value":"v","timestamp":5}`,
				`{"key":"other","value":"v"}`,
				`{"value":"w","headers":{"b":"2","a":"1"}}`,
			},
			want: "expected 3 records, got 3",
		},
		"null is not empty": {
			envelope: true, expected: []string{`{"key":"k","value":""}`}, arrived: []string{`{"key":"k","value":null}`},
			want: `expected 1 record, got 1: 1 missing, 1 unexpected
- missing     {"key":"k","value":""}
+ unexpected  {"key":"k","value":null}  (partition 0, offset 0)
              value: expected "", got null`,
		},
		"upsert": {
			rules: Rules{Upsert: true}, envelope: true,
			expected: []string{`{"key":"a","value":{"n":2}}`, `{"key":"b","value":null}`},
			arrived: []string{
				`{"key":"a","value":{"n":2}}`, `{"key":"b","value":{"n":1}}`,
				`{"key":"a","value":{"n":3}}`, `{"key":"b","value":null}`,
			},
			want: `expected 1 record, got 1: 1 missing, 1 unexpected
- missing     {"key":"a","value":{"n":2}}
+ unexpected  {"key":"a","value":{"n":3}}  (partition 0, offset 2)
              n: expected 2, got 3`,
		},
	} {
		if got := diffOf(t, compare(t, c.rules, Layout{Envelope: c.envelope}, c.expected, c.arrived)); got != c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, c.want)
		}
	}
}

func TestDiffStaysShort(t *testing.T) {
	var expected, arrived []string
	for i := range 5000 {
		expected, arrived = append(expected, fmt.Sprintf(`{"a":%d}`, i)), append(arrived, fmt.Sprintf(`{"b":%d}`, i))
	}
	diff := diffOf(t, compare(t, Rules{}, Layout{}, expected, arrived))
	if strings.Count(diff, "\n") != 22 || strings.Count(diff, "... and 4990 more") != 2 {
		t.Error(diff)
	}
}

func TestRulesThatCannotWorkAreRefused(t *testing.T) {
	for want, rules := range map[string]Rules{
		"has no order":       {Ordered: true, Upsert: true},
		"text has no fields": {Ignore: []string{"a"}},
		"have no names":      {Format: CSV, Ignore: []string{"a"}},
		"unknown format":     {Format: "jsn"},
	} {
		_, err := Expect(t.Context(), Inline([]string{"a"}, Layout{}), rules)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v", rules, err)
		}
	}
}

// countsOf compares two lists in the plainest way.
func countsOf(expected, arrived []string) Counts {
	counts, left := Counts{Expected: len(expected)}, slices.Clone(expected)
	for _, value := range arrived {
		if i := slices.Index(left, value); i >= 0 {
			left = slices.Delete(left, i, i+1)
		} else if slices.Contains(expected, value) {
			counts.Duplicated++
		} else {
			counts.Unexpected++
		}
	}
	counts.Missing = len(left)
	return counts
}

func TestComparisonAgreesWithCounting(t *testing.T) {
	lists := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", ""}), 0, 6)
	rapid.Check(t, func(t *rapid.T) {
		expected := lists.Draw(t, "expected")
		arrived := rapid.OneOf(lists, rapid.Permutation(expected)).Draw(t, "arrived")
		rules := Rules{Ordered: rapid.Bool().Draw(t, "ordered")}
		c, want := compare(t, rules, Layout{}, expected, arrived), countsOf(expected, arrived)
		matched := want == Counts{Expected: len(expected)} && (!rules.Ordered || slices.Equal(expected, arrived))
		if c.Counts() != want || c.Matched() != matched || strings.Contains(diffOf(t, c), "\n") == matched {
			t.Fatalf("got %s, want %+v", diffOf(t, c), want)
		}
		if c.CannotMatch() && matched || !c.CannotMatch() && want.Duplicated+want.Unexpected > 0 {
			t.Fatalf("CannotMatch is %v for %s", c.CannotMatch(), diffOf(t, c))
		}
	})
}

func TestUpsertAgreesWithAMap(t *testing.T) {
	changes := func(t *rapid.T) (lines []string, state map[int]string) {
		state = map[int]string{}
		for range rapid.IntRange(0, 8).Draw(t, "changes") {
			key := rapid.IntRange(0, 2).Draw(t, "key")
			value := rapid.SampledFrom([]string{"1", "2", "null"}).Draw(t, "value")
			lines = append(lines, fmt.Sprintf(`{"key":%d,"value":%s}`, key, value))
			state[key] = value
			if value == "null" {
				delete(state, key)
			}
		}
		return lines, state
	}
	rapid.Check(t, func(t *rapid.T) {
		expected, wanted := changes(t)
		arrived, got := changes(t)
		c := compare(t, Rules{Upsert: true}, Layout{Envelope: true}, expected, arrived)
		if c.Matched() != maps.Equal(wanted, got) || c.CannotMatch() {
			t.Fatal(diffOf(t, c))
		}
		var keyless []string
		for _, value := range slices.Sorted(maps.Values(wanted)) {
			keyless = append(keyless, `{"value":`+value+`}`)
		}
		c = compare(t, Rules{Upsert: true}, Layout{Envelope: true}, keyless, arrived)
		want := countsOf(slices.Collect(maps.Values(wanted)), slices.Collect(maps.Values(got)))
		if c.Counts() != want {
			t.Fatalf("got %s, want %+v", diffOf(t, c), want)
		}
	})
}

func FuzzDiff(f *testing.F) {
	f.Add(`{"a":[1,{"b":"中"}]}`, `{"a":[1,{"b":"x"}]}`)
	f.Add(`a,"b"`, "a,\xff")
	f.Fuzz(func(t *testing.T, a, b string) {
		for _, format := range []string{Text, JSON, CSV} {
			c := compare(t, Rules{Format: format}, Layout{}, []string{a}, []string{b})
			if diff := diffOf(t, c); a == b && !c.Matched() || strings.ContainsAny(diff, "\x1b\r") {
				t.Fatalf("%s: %q", format, diff)
			}
		}
	})
}

// BenchmarkCompare generates both sides, so it is slower than a comparison alone.
func BenchmarkCompare(b *testing.B) {
	for _, count := range []int{1_000_000, 10_000_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			const value = `{"id": ${n}, "user": "${text 8}", "amount": ${decimal 0.00 999.99}}`
			source, err := Generate(Template{Count: count, Value: value})
			if err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				c, err := Expect(b.Context(), source, Rules{})
				if err != nil {
					b.Fatal(err)
				}
				for record, err := range source {
					if err != nil {
						b.Fatal(err)
					}
					c.Add(record)
				}
				if !c.Matched() {
					b.Fatal(c.Counts())
				}
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys>>20), "MiB")
		})
	}
}
