package cache

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"flinklab/lab/internal/problem"
)

func open(t *testing.T, dir string) *Cache {
	t.Helper()
	c, err := At(dir)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func writeJar(dir string) error {
	return os.WriteFile(filepath.Join(dir, "a.jar"), []byte("whole"), 0o600)
}

func TestAnEntryIsFilledOnce(t *testing.T) {
	root := t.TempDir()
	var fills atomic.Int32
	var all sync.WaitGroup
	for range 8 {
		c := open(t, root)
		all.Go(func() {
			dir, err := c.Entry(t.Context(), "k", func(dir string) error { fills.Add(1); return writeJar(dir) })
			if content, _ := os.ReadFile(filepath.Join(dir, "a.jar")); err != nil || string(content) != "whole" {
				t.Errorf("got %q, %v", content, err)
			}
		})
	}
	all.Wait()
	if fills.Load() != 1 {
		t.Errorf("filled %d times", fills.Load())
	}
}

func TestDamageIsNoticedAndRepaired(t *testing.T) {
	for name, damage := range map[string]func(jar string) error{
		"truncated":   func(jar string) error { return os.Truncate(jar, 2) },
		"deleted":     os.Remove,
		"rewritten":   func(jar string) error { return os.Chtimes(jar, time.Time{}, time.Unix(1, 0)) },
		"no manifest": func(jar string) error { return os.Truncate(filepath.Join(jar, "..", "..", manifestFile), 0) },
	} {
		t.Run(name, func(t *testing.T) {
			c := open(t, t.TempDir())
			dir, err := c.Entry(t.Context(), "k", writeJar)
			if err := errors.Join(err, damage(filepath.Join(dir, "a.jar"))); err != nil {
				t.Fatal(err)
			}
			if _, ok := c.Lookup("k"); ok {
				t.Error("the damage went unnoticed")
			}
			dir, err = c.Entry(t.Context(), "k", writeJar)
			if content, _ := os.ReadFile(filepath.Join(dir, "a.jar")); err != nil || string(content) != "whole" {
				t.Errorf("got %q, %v", content, err)
			}
		})
	}
}

func TestAFailedFillLeavesNothing(t *testing.T) {
	c := open(t, t.TempDir())
	_, err := c.Entry(t.Context(), "k", func(dir string) error {
		return errors.Join(writeJar(dir), fmt.Errorf("write: %w", syscall.ENOSPC))
	})
	if p := problem.Of(err); p.Kind != problem.Environment || !strings.Contains(p.Next, "LAB_CACHE") {
		t.Errorf("a full disk gives %v (%s)", err, p.Next)
	}
	if left, err := c.folders("entries", "scratch"); err != nil || len(left) > 0 {
		t.Errorf("left %v, %v", left, err)
	}
}

func TestOnlyUnheldScratchIsAbandoned(t *testing.T) {
	c := open(t, t.TempDir())
	err := c.Scratch(func(held string) error {
		dead := filepath.Join(filepath.Dir(held), "dead")
		if err := errors.Join(os.Mkdir(dead, 0o700), os.WriteFile(dead+lockSuffix, nil, 0o600)); err != nil {
			return err
		}
		abandoned, err := c.Abandoned()
		if !slices.Equal(abandoned, []string{dead}) {
			t.Errorf("abandoned: %v", abandoned)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// Bundles carry the names that Used returns, so a name must be its own key.
func TestEveryKeyHasAPlainNameOfItsOwn(t *testing.T) {
	seen := map[string]string{}
	keys := []string{"", ".", "..", "../x", "a/b", "a-b", "A-b", `a\b`, "实验", strings.Repeat("long", 99)}
	for _, key := range keys {
		name := fileName(key)
		other, taken := seen[strings.ToLower(name)]
		if taken || !filepath.IsLocal(name) || filepath.Base(name) != name || fileName(name) != name {
			t.Errorf("%q is named %q (clashing with %q)", key, name, other)
		}
		seen[strings.ToLower(name)] = key
	}
}
