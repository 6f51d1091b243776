//go:build e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

func TestQuickEarlierBundle(t *testing.T) {
	t.Parallel()
	trainer := newSandbox(t)
	bundle := filepath.Join(trainer.Dir, "class.bundle")
	trainer.Earlier("bundle", "save", "kerberos", "-o", bundle)

	s, run := newMachine(t)
	run("lab", "bundle", "load", bundle)
	cached := func() string { return run("sh", "-c", `ls "$LAB_CACHE"/*/entries`) }
	loaded := cached()
	run("lab", "run", "basic")
	s.Equal("the cache after a run, against what the bundle held", cached(), loaded)
}

// newMachine gives an empty cache, and a way to run programs with it. Under root, as in CI, the machine is an island,
// which also has no images and no network.
func newMachine(t *testing.T) (*sandbox, func(args ...string) string) {
	t.Helper()
	if os.Getuid() == 0 {
		i := newIsland(t)
		return i.sandbox, i.Run
	}
	s := newSandbox(t)
	s.Env = []string{"LAB_CACHE=" + filepath.Join(s.Dir, "cache")}
	return s, func(args ...string) string { return s.Run("env", args...) }
}
