//go:build e2e

package e2e

import (
	"testing"

	"flinklab/lab/internal/workshop"
)

func TestFullWorkshops(t *testing.T) {
	t.Parallel()
	for _, name := range workshop.ShippedNames() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			t.Log(s.Lab("workshop", "test", name))
			s.Gone()
		})
	}
}
