// Package seeded makes the property tests that import it try the same cases on every run.
// Pass -rapid.seed=0 for new ones.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // defines the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
