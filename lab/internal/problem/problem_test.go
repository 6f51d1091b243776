package problem

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"testing"
)

func TestOfTakesTheOuterKindAndTheFirstAdvice(t *testing.T) {
	inner := Env("read: %w", fs.ErrPermission).Try("Inner.").WithLog("trace")
	err := fmt.Errorf("step 2: %w", Input("load: %w", inner))
	p := Of(err)
	keepsCause := p.Error() == err.Error() && errors.Is(p, fs.ErrPermission)
	if p.Kind != BadInput || p.Next != "Inner." || p.Log != "trace" || !keepsCause {
		t.Errorf("got %#v", p)
	}
	if p := Of(Failure("%w", inner).Try("Outer.")); p.Kind != Failed || p.Next != "Outer." {
		t.Errorf("got %#v", p)
	}
	if p := Of(errors.New("plain")); p.Kind != Failed || p.Next != "" {
		t.Errorf("got %#v", p)
	}
}

func TestUnknownOffersOnlyALikelyTypo(t *testing.T) {
	const all = "Choose one of: scram, kerberos, kerberos-ssl, in."
	for name, want := range map[string]string{
		"KERBROS":     `Did you mean "kerberos"?`,
		"kerberosssl": `Did you mean "kerberos-ssl"?`,
		"i":           `Did you mean "in"?`,
		"oauth":       all,
		"x":           all,
		"订单表订单":       all,
	} {
		p := Unknown("preset", name, []string{"scram", "kerberos", "kerberos-ssl", "in"})
		if p.Next != want || p.Kind != BadInput {
			t.Errorf("%s: got %q", name, p.Next)
		}
	}
	if got := Suggest("other", slices.Repeat([]string{"scram"}, maxListed+1)); got != "" {
		t.Errorf("too many names gave %q", got)
	}
}
