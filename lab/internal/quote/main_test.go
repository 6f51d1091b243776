package quote

import (
	"flag"
	"testing"
)

// TestMain seeds the property tests. Pass -rapid.seed=0 for new cases on each run.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
