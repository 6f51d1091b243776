package cache

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockRetry  = 25 * time.Millisecond
	lockSuffix = ".lock"
)

// Locked runs work while no other goroutine or process runs work of that name.
// The system frees the lock of a process that dies.
func (c *Cache) Locked(ctx context.Context, name string, work func() error) error {
	dir := filepath.Join(c.root, "locks")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return c.explain(err)
	}
	lock := flock.New(filepath.Join(dir, fileName(name)+lockSuffix))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return c.explain(err)
	}
	defer lock.Close()
	return c.explain(work())
}

// Scratch lends an empty folder that containers can mount, and removes it afterwards.
func (c *Cache) Scratch(use func(dir string) error) error {
	dir := filepath.Join(c.root, "scratch", strings.ToLower(rand.Text()))
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return c.explain(err)
	}
	// The lock comes before the folder, so a folder whose lock is free has been abandoned.
	lock := flock.New(dir + lockSuffix)
	if err := lock.Lock(); err != nil {
		return c.explain(err)
	}
	defer func() {
		_ = os.RemoveAll(dir) // what stays is found by Abandoned
		_ = lock.Close()
		_ = os.Remove(lock.Path())
	}()
	if err := os.Mkdir(dir, 0o700); err != nil {
		return c.explain(err)
	}
	return c.explain(use(dir))
}

// Abandoned lists the scratch folders, half-filled entries among them, of processes that died.
func (c *Cache) Abandoned() ([]string, error) {
	folders, err := c.folders("scratch")
	var abandoned []string
	for _, dir := range folders {
		lock := flock.New(dir+lockSuffix, flock.SetFlag(os.O_RDONLY))
		if free, err := lock.TryLock(); free || errors.Is(err, fs.ErrNotExist) {
			abandoned = append(abandoned, dir)
		}
		_ = lock.Close()
	}
	return abandoned, err
}

// Contents lists the folders of all entries and workspaces.
func (c *Cache) Contents() ([]string, error) { return c.folders("entries", "workspaces") }

// Remove deletes a folder that Abandoned or Contents listed.
func (c *Cache) Remove(dir string) error {
	return errors.Join(os.RemoveAll(dir), os.RemoveAll(dir+lockSuffix))
}

func (c *Cache) folders(parents ...string) ([]string, error) {
	var folders []string
	for _, parent := range parents {
		children, err := os.ReadDir(filepath.Join(c.root, parent))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, child := range children {
			if child.IsDir() {
				folders = append(folders, filepath.Join(c.root, parent, child.Name()))
			}
		}
	}
	return folders, nil
}
