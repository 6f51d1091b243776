package cache

import (
	"context"
	"os"
	"path/filepath"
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
		return c.addAdvice(err)
	}
	lock := flock.New(filepath.Join(dir, fileName(name)+lockSuffix))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return c.addAdvice(err)
	}
	defer lock.Close()
	return c.addAdvice(work())
}
