package records

import (
	"strings"
	"testing"
)

func TestKeysAreToldApartByTheirBytes(t *testing.T) {
	for _, c := range []struct {
		// Each holds the members of some envelopes, with | between envelopes.
		expected, arrived string
		upsert, same      bool
	}{
		{`"key":"1.1"`, `"key":"1.10"`, false, false},
		{`"key":1.1`, `"key":"1.10"`, false, false},
		{`"key":7`, `"key":"7"`, false, true},
		{`"key":"{\"a\":1}"`, `"key":"{\"a\": 1}"`, false, false},
		{`"key":{"a":1,"b":2}`, `"key":"{\"b\": 2, \"a\": 1}"`, false, true},
		{`"key":{"a":1}|"key":"{\"a\":1}"`, `"key":"{\"a\":1}"|"key":"{\"a\": 1}"`, false, true},
		{`"key":"1.1"`, `"key":"1.10"|"key":"1.1"`, true, false},
		{`"key":"1.1"|"key":"1.10"`, `"key":"1.10"|"key":"1.1"`, true, true},
		{`"key":{"a":1}`, `"key":"{\"a\": 1}"|"key":"{\"a\": 1}"`, true, true},
		{`"key":{"a":1}`, `"key":"{\"a\": 1}"|"key":"{\"a\":1}"`, true, false},
		{`"key":"a"`, `"key":"a"|"key":"a","partition":1`, true, false},
	} {
		envelopes := func(members string) (all []string) {
			for one := range strings.SplitSeq(members, "|") {
				all = append(all, `{"value":{"n":1},`+one+`}`)
			}
			return all
		}
		for _, format := range []string{JSON, CSV, Text} {
			rules := Rules{Format: format, Upsert: c.upsert}
			got := compare(t, rules, Layout{Envelope: true}, envelopes(c.expected), envelopes(c.arrived))
			if got.Matched() != c.same {
				t.Errorf("%s: %s and %s: %s", format, c.expected, c.arrived, diffOf(t, got))
			}
		}
	}
}

func TestIgnoreNeverCoversAWholeRecord(t *testing.T) {
	for _, c := range []struct{ format, ignore, expected, want string }{
		{CSV, "1", "7;tea;x", `delimiter seems to be ";"`},
		{CSV, "1", "7;tea;2,50", `delimiter seems to be ";"`},
		{CSV, "1", "7\ttea", `delimiter seems to be "\t"`},
		{CSV, "1", "7 tea", "nothing to compare"},
		{CSV, "2 1", "7,tea", "nothing to compare"},
		{CSV, "2", "7,a;b,c", ""},
		{CSV, "2", `7,"a;b;c"`, ""},
		{JSON, "a", `{"a":1}`, "nothing to compare"},
		{JSON, "a", `{}`, "nothing to compare"},
		{JSON, "a.b c", `[{"a":{"b":1},"c":2}]`, "nothing to compare"},
		{JSON, "a.b", `{"a":{"b":1,"c":null}}`, ""},
		{JSON, "a", `{"a":1,"b":[]}`, ""},
	} {
		rules := Rules{Format: c.format, Ignore: strings.Fields(c.ignore)}
		_, err := Expect(t.Context(), Inline([]string{c.expected}, Layout{}), rules)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s without %s: got %v, want %q", c.expected, c.ignore, err, c.want)
		}
	}
}

func TestADelimiterSplitsTheColumns(t *testing.T) {
	rules := Rules{Format: CSV, Delimiter: ";", Ignore: []string{"1"}}
	for arrived, same := range map[string]bool{`9;"tea";2,50`: true, "7;milk;2,50": false} {
		if compare(t, rules, Layout{}, []string{"7;tea;2,50"}, []string{arrived}).Matched() != same {
			t.Errorf("%s: same is not %t", arrived, same)
		}
	}
}
