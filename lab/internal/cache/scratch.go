package cache

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// Scratch calls use with an empty folder that containers can mount, and removes the folder afterwards.
func (c *Cache) Scratch(use func(dir string) error) error {
	dir := filepath.Join(c.root, "scratch", strings.ToLower(rand.Text()))
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return c.addAdvice(err)
	}
	// The lock is taken before the folder is made, so a folder whose lock is free has been abandoned.
	lock := flock.New(dir + lockSuffix)
	if err := lock.Lock(); err != nil {
		return c.addAdvice(err)
	}
	defer func() {
		_ = os.RemoveAll(dir) // Abandoned finds whatever is left
		_ = lock.Close()
		_ = os.Remove(lock.Path())
	}()
	if err := os.Mkdir(dir, 0o700); err != nil {
		return c.addAdvice(err)
	}
	return c.addAdvice(use(dir))
}

// Abandoned lists the scratch folders of processes that died. They include entries that were only partly filled.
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
