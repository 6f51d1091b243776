//go:build e2e

package e2e

import "testing"

// What the source cases and their errors show must not come from lab's tuning.
func TestFullWithoutTuning(t *testing.T) {
	t.Parallel()
	for _, id := range referenceScenarios() {
		passes(t, id, "--stock")
	}
	for _, id := range sourceCaseErrors {
		t.Run(id, func(t *testing.T) { reproduce(t, id, "--stock") })
	}
}
