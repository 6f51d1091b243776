// Package cache keeps the files that all of a user's labs share. An entry is a folder
// that is filled once, appears whole or not at all, and is checked each time it is used.
package cache

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"syscall"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
)

// rootFolder is the one folder that lab makes in LAB_CACHE, so nothing else there is ever touched.
const rootFolder = "lab-v1"

// Cache is safe for concurrent use, by several processes too.
type Cache struct {
	root string

	mutex sync.Mutex
	used  map[string]bool
}

// Open opens the cache in LAB_CACHE, or else in the user's cache folder. It creates nothing yet.
func Open() (*Cache, error) {
	dir := os.Getenv("LAB_CACHE")
	if dir == "" {
		userCache, err := os.UserCacheDir()
		if err != nil {
			return nil, problem.Env("cannot find a folder for the cache: %w", err).Try("Set LAB_CACHE.")
		}
		dir = filepath.Join(userCache, "lab")
	}
	return At(dir)
}

// At opens the cache in a given folder.
func At(dir string) (*Cache, error) {
	root, err := filepath.Abs(filepath.Join(dir, rootFolder))
	return &Cache{root: root, used: map[string]bool{}}, err
}

// Dir returns the folder that holds everything in the cache.
func (c *Cache) Dir() string { return c.root }

// Lookup returns the folder of an entry, if it is there and intact.
func (c *Cache) Lookup(key string) (dir string, ok bool) {
	entry := c.entryDir(key)
	if !isIntact(entry) {
		return "", false
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.used[filepath.Base(entry)] = true
	return filepath.Join(entry, filesDir), true
}

// Entry returns the folder of an entry, which the caller must not change. If the entry is missing or damaged,
// Entry first calls fill with an empty folder, and then moves that folder into place.
func (c *Cache) Entry(ctx context.Context, key string, fill func(dir string) error) (string, error) {
	if dir, ok := c.Lookup(key); ok {
		return dir, nil
	}
	err := c.Locked(ctx, key, func() error {
		if isIntact(c.entryDir(key)) {
			return nil
		}
		if _, err := os.Stat(c.entryDir(key)); err == nil {
			progress.Notice(ctx, "The cached %s is damaged, and is being made again.", key)
		}
		return c.Scratch(func(scratch string) error { return c.fill(key, scratch, fill) })
	})
	if err != nil {
		return "", err
	}
	if dir, ok := c.Lookup(key); ok {
		return dir, nil
	}
	return "", problem.Env("the cached %s changed as soon as it was made", key).Try("Run the command again.")
}

func (c *Cache) fill(key, scratch string, fill func(dir string) error) error {
	entry := filepath.Join(scratch, "new")
	if err := os.MkdirAll(filepath.Join(entry, filesDir), 0o755); err != nil {
		return err
	}
	if err := fill(filepath.Join(entry, filesDir)); err != nil {
		return err
	}
	if err := writeManifest(entry); err != nil {
		return err
	}
	err := os.Rename(c.entryDir(key), filepath.Join(scratch, "old"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(c.entryDir(key)), 0o700); err != nil {
		return err
	}
	return os.Rename(entry, c.entryDir(key))
}

// Used returns the keys of the entries that this Cache has returned.
func (c *Cache) Used() []string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.Sorted(maps.Keys(c.used))
}

// Workspace calls use with a folder that is kept between runs and may be changed, such as a Maven repository.
// Only one caller has the folder at a time.
func (c *Cache) Workspace(ctx context.Context, name string, use func(dir string) error) error {
	return c.Locked(ctx, "workspace-"+name, func() error {
		dir := filepath.Join(c.root, "workspaces", fileName(name))
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		return use(dir)
	})
}

func (c *Cache) entryDir(key string) string { return filepath.Join(c.root, "entries", fileName(key)) }

// fileName turns any key into a safe file name. Different keys get different names, even on a file system that
// ignores letter case. A key that is already safe stays as it is.
func fileName(key string) string {
	plain := regexp.MustCompile(`^[^a-z0-9]+|[^a-z0-9._-]+`).ReplaceAllString(key, "-")
	if plain == key && key != "" && len(key) <= 120 {
		return key
	}
	return fmt.Sprintf("x%.90s-%.8x", plain, sha256.Sum256([]byte(key)))
}

// addAdvice adds the next step to an error from the cache's disk.
func (c *Cache) addAdvice(err error) error {
	if _, known := errors.AsType[*problem.Problem](err); known {
		return err
	}
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return problem.Env("the disk is full: %w", err).
			Try("Free some space or move LAB_CACHE, then run the command again.")
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS), errors.Is(err, syscall.ENOTDIR):
		return problem.Env("cannot write the cache in %s: %w", c.root, err).
			Try("Set LAB_CACHE to a folder of your own.")
	}
	return err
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
