//go:build e2e

package e2e

import "testing"

// A lab's start costs more than most checks, so those that need only the default lab share this one.
func TestQuickKerberosLab(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	upWithEveryListener(s, "kerberos")
	checkQuickStart(s)
	checkClientsAreRefused(s)
	checkSQLClientOnATerminal(s)
	checkSlowStartsAreSeen(s)
	s.Lab("down")
	s.Gone()
}
