// Package workdir owns the paths of a lab's folder, and writes into it without
// ever overwriting or deleting the user's work.
package workdir

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
)

// maxName keeps containers' names within the 63 characters of a DNS label.
const maxName = 36

var (
	validName  = regexp.MustCompile(`^[a-z0-9][a-z0-9-]*$`)
	notInAName = regexp.MustCompile(`[^a-z0-9]+`)
)

// Home returns the folder that holds the user's labs.
func Home() (string, error) {
	if home := os.Getenv("LAB_HOME"); home != "" {
		return filepath.Abs(home)
	}
	if data := os.Getenv("XDG_DATA_HOME"); data != "" {
		return filepath.Join(data, "lab"), nil
	}
	locate, below := os.UserHomeDir, ".local/share/lab"
	if runtime.GOOS != "linux" {
		locate, below = os.UserConfigDir, "lab"
	}
	base, err := locate()
	if err != nil {
		return "", problem.Env("there is no folder to keep labs in: %w", err).Try("Set LAB_HOME to one.")
	}
	return filepath.Join(base, below), nil
}

// Dir is a lab's folder.
type Dir string

// Named returns the folder of the lab with that name in home.
func Named(home, name string) (Dir, error) {
	if !validName.MatchString(name) || len(name) > maxName {
		return "", problem.Input("%q cannot name a lab", name).
			Try("Use at most %d lower-case letters, digits and hyphens, such as %q.", maxName, NameFrom(name))
	}
	return Dir(filepath.Join(home, name)), nil
}

// NameFrom makes a valid name of any text. If that drops letters, a digest keeps different texts apart.
func NameFrom(text string) string {
	const digestLength = 6
	lower := strings.ToLower(text)
	name := strings.Trim(notInAName.ReplaceAllString(lower, "-"), "-")
	if name != "" && len(name) <= maxName && len(lower) == len([]rune(lower)) {
		return name
	}
	name = name[:min(len(name), maxName-digestLength-1)]
	return strings.TrimLeft(name+"-"+digest([]byte(text))[:digestLength], "-")
}

// Project is the compose project of the lab in d. No two folders share one.
func (d Dir) Project() string {
	return "lab-" + NameFrom(filepath.Base(string(d))) + "-" + digest([]byte(d))[:6]
}

// Path returns the host's path for a slash-separated name in the folder.
func (d Dir) Path(name string) string {
	return filepath.Join(string(d), filepath.FromSlash(name))
}

// Lock keeps other processes from changing the lab until unlock is called.
// The lock file is outside the folder, so that a purge does not delete it.
func (d Dir) Lock(ctx context.Context) (unlock func(), err error) {
	// All labs share 4096 lock files, because a lock file cannot be deleted safely and there are many temporary labs.
	path := filepath.Join(filepath.Dir(string(d)), ".locks", digest([]byte(d))[:3])
	return waitForLock(ctx, path, "Wait for another command on this lab")
}

// LockRuns keeps other processes from running a scenario in the lab until unlock is called.
func (d Dir) LockRuns(ctx context.Context) (unlock func(), err error) {
	return waitForLock(ctx, d.Path(".lab/run"), "Wait for another run on this lab")
}

func waitForLock(ctx context.Context, path, title string) (unlock func(), err error) {
	lock, err := lockAt(path)
	if err != nil {
		return nil, err
	}
	free, err := lock.TryLock()
	if err == nil && !free {
		err = progress.Phase(ctx, title, func() error {
			_, err := lock.TryLockContext(ctx, 50*time.Millisecond)
			return err
		})
	}
	return func() { _ = lock.Close() }, err
}

// Claim marks a temporary lab as in use until release is called or the process
// ends. It reports false if another process has claimed it.
func (d Dir) Claim() (release func(), claimed bool, err error) {
	lock, err := lockAt(d.Path(".lab/claim"))
	if err != nil {
		return nil, false, err
	}
	claimed, err = lock.TryLock()
	return func() { _ = lock.Close() }, claimed, err
}

func lockAt(path string) (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, CannotWrite(err)
	}
	return flock.New(path), nil
}

// Load reads one of lab's own records into value. A missing one gives fs.ErrNotExist.
func (d Dir) Load(record string, value any) error {
	path := d.Path(recordName(record))
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, value); err != nil {
		return problem.Env("%s is damaged: %w", path, err).
			Try("Move the folder %s away, then run `lab prune` and `lab up`.", d)
	}
	return nil
}

// Save writes one of lab's own records atomically.
func (d Dir) Save(record string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return d.Put(File{Name: recordName(record), Content: content})
}

func recordName(record string) string { return ".lab/" + record + ".json" }

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// CannotWrite describes a failure to write to a lab's folder.
func CannotWrite(err error) error {
	return problem.Env("cannot write the lab's folder: %w", err).
		Try("Free some disk space or fix the permissions, or set LAB_HOME to another folder; " +
			"then run the command again.")
}
