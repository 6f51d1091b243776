package repro

import "testing"

func TestAChangedSecretShowsThroughItsMask(t *testing.T) {
	got := showChangedSecrets(" a=******\n-b=******\n+b=******\n-c=****** x\n+c=****** y\n")
	if want := " a=******\n-b=******\n+b=<the right one>\n-c=****** x\n+c=****** y\n"; got != want {
		t.Errorf("got %q", got)
	}
}
