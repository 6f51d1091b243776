//go:build e2e && linux

package e2e

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestFullTwoUsersShareAnEngine(t *testing.T) {
	t.Parallel()
	first := newSandbox(t)
	first.Lab("up", "kerberos")
	first.Lab("produce", "mine", first.Write("mine.txt", "the first user's\n"))

	second, uid := ordinaryUser(t)
	lab := func(args ...string) string {
		t.Helper()
		return second.Run("sh", append([]string{"-c", `umask 077 && exec lab "$@"`, "sh"}, args...)...)
	}
	if listed := lab("ls"); strings.Contains(listed, "kerberos") {
		t.Errorf("the second user sees the first one's lab:\n%s", listed)
	}
	lab("up", "kerberos")
	lab("run", "basic", "--name", "kerberos")
	lab("produce", "mine")
	if records := lab("consume", "mine"); records != "" {
		t.Errorf("the second user's topic holds %q", records)
	}
	lab("down")
	second.Check(filepath.WalkDir(second.Dir, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && statOf(t, path).Uid != uid {
			t.Errorf("%s belongs to user %d", path, statOf(t, path).Uid)
		}
		return err
	}))
	lab("down", "--purge")
	func() {
		pruning.Lock()
		defer pruning.Unlock()
		lab("prune")
	}()
	second.Gone()

	if records := first.Lab("consume", "mine"); records != "the first user's\n" {
		t.Errorf("the first user's topic holds %q", records)
	}
	first.Lab("run", "basic", "--name", "kerberos")
}

// ordinaryUser gives a sandbox with a new home folder and an empty cache. Under root its
// commands run as a user with no name, in the engine's group; anyone else is ordinary already.
func ordinaryUser(t *testing.T) (*sandbox, uint32) {
	t.Helper()
	s := newSandbox(t)
	s.Env = []string{"HOME=" + s.Dir, "LAB_CACHE=" + filepath.Join(s.Dir, "cache")}
	if os.Getuid() != 0 {
		return s, uint32(os.Getuid())
	}
	const uid = 54321
	socket := strings.TrimPrefix(cmp.Or(os.Getenv("DOCKER_HOST"), "/var/run/docker.sock"), "unix://")
	user := &syscall.Credential{Uid: uid, Gid: uid, Groups: []uint32{statOf(t, socket).Gid}}
	s.Process = &syscall.SysProcAttr{Credential: user}
	s.Check(os.Chmod(filepath.Dir(s.Dir), 0o755))
	s.Check(os.Chown(s.Dir, uid, uid))
	return s, uid
}

func statOf(t *testing.T, path string) *syscall.Stat_t {
	t.Helper()
	info, err := os.Lstat(path)
	if err != nil {
		t.Fatal(err)
	}
	return info.Sys().(*syscall.Stat_t)
}
