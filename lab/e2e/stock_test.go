//go:build e2e

package e2e

import "testing"

// The reference scenarios and their errors must give the same results without lab's tuning.
func TestFullWithoutTuning(t *testing.T) {
	t.Parallel()
	for _, id := range referenceScenarios() {
		passes(t, id, "--stock")
	}
	for _, id := range referenceErrors {
		t.Run(id, func(t *testing.T) { reproduce(t, id, "--stock") })
	}
}
