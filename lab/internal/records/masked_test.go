package records

import (
	"strings"
	"testing"

	"flinklab/lab/internal/sqltext"
)

func TestAMaskedDiffShowsNoSecret(t *testing.T) {
	const hidden = ": expected ******, got ******  (the hidden parts differ)"
	long := strings.Repeat("ZZ", 60)
	// Each record is expected with 5 in place of #, and arrives with 4.
	for record, want := range map[string]string{
		`{"value":{"a":1},"headers":{"api-key":"ZZ#"}}`:       "header api-key" + hidden,
		`{"value":{"a":1},"headers":{"Authorization":"ZZ#"}}`: "header Authorization" + hidden,
		`{"value":{"a":1},"headers":{"x-signature":"ZZ#"}}`:   "header x-signature" + hidden,
		`{"value":{"a":1},"headers":{"Cookie":"sid=ZZ#"}}`:    "header Cookie" + hidden,
		`{"value":{"a":1,"password":"ZZ#"}}`:                  "password" + hidden,
		`{"value":{"a":1,"b":{"token":#}}}`:                   "b.token" + hidden,
		`{"value":{"a":1,"b":{"vendor.licence.id":"ZZ#"}}}`:   "b.vendor.licence.id" + hidden,
		`{"value":{"a":1,"b":{"c":{"d":"x#"}}}}`:              `b.c.d: expected "x5", got "x4"`,
		`{"value":{"a":1,"q":"x://u:` + long + `#@h"}}`:       `got "x://******@h"  (the hidden parts differ)`,

		`{"value":{"a":1,"q":"https://h/p?item=#"}}`: `q: expected "https://h/p?item=5", got "https://h/p?item=4"`,
	} {
		with := func(digit string) []string { return []string{strings.Replace(record, "#", digit, 1)} }
		diff, err := compare(t, Rules{}, Layout{Envelope: true}, with("5"), with("4")).Diff(t.Context())
		got := diff.Masked(sqltext.Mask)
		if err != nil || strings.Contains(got, "ZZ") || !strings.HasSuffix(got, want) {
			t.Errorf("got %v\n%s\nwant %s", err, got, want)
		}
	}
}
