//go:build unix

package workdir

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"flinklab/lab/internal/testkit"
	"flinklab/lab/internal/wait"
)

func TestOnlyUntouchedCopiesReachTheNextLab(t *testing.T) {
	const name = "jobmanager/lib/a.jar"
	for title, c := range map[string]struct {
		inLab, inSpares func(t *testing.T, file string)
		reused          bool
	}{
		"untouched":                  {reused: true},
		"changed, with its old time": {inLab: changeInPlace},
		"damaged while it was a spare": {inSpares: func(t *testing.T, file string) {
			testkit.Must(t, os.Truncate(file, 1))
		}},
	} {
		t.Run(title, func(t *testing.T) {
			cache, spares, first, second := Dir(t.TempDir()), t.TempDir(), Dir(t.TempDir()), Dir(t.TempDir())
			put(t, cache, "a.jar", "good")
			jar := File{Name: name, Source: cache.Path("a.jar"), Ownership: Removable}
			testkit.Must(t, sync(first, jar))
			if c.inLab != nil {
				c.inLab(t, first.Path(name))
			}
			first.LeaveSpares(spares)
			if c.inSpares != nil {
				left, _ := filepath.Glob(filepath.Join(spares, "*"))
				c.inSpares(t, left[0])
			}
			plan, err := second.Plan([]File{jar})
			testkit.Must(t, err)
			plan.TakeSpares(spares)
			copied := len(plan.Changes()) > 0
			testkit.Must(t, plan.Apply())
			if got := content(t, second, name); got != "good" || copied == c.reused {
				t.Errorf("the next lab has %q, copied: %v", got, copied)
			}
		})
	}
}

// changeInPlace changes a file but not its size or time, once the file system's clock has moved on.
func changeInPlace(t *testing.T, file string) {
	before, err := os.Stat(file)
	testkit.Must(t, err)
	now := time.Now()
	testkit.Must(t, wait.For(t.Context(), "the clock", time.Minute, func(context.Context) error {
		err := errors.Join(os.WriteFile(file, []byte("evil"), 0o600), os.Chtimes(file, time.Time{}, before.ModTime()))
		if untouchedSince(file, now) {
			return errors.New("no time has passed")
		}
		return err
	}))
}
