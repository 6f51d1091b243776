//go:build e2e && linux

package e2e

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// awkwardFolder is where the installed program runs: outside the checkout, with spaces and Chinese in its name.
const awkwardFolder = "my labs 实验室"

// The package is built in a clone, which has only what is committed. So this fails if the program needs a file that
// git ignores.
func TestFullInstalledFromPackage(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Run("git", "clone", "--quiet", "file://"+os.Getenv("REPO"), "clone")
	dist, root := filepath.Join(s.Dir, "dist"), filepath.Join(s.Dir, "root")
	s.Run("go", "-C", filepath.Join("clone", "tools"), "tool", "task", "build", "release", "--",
		"-o", dist, "-platforms", "linux/"+runtime.GOARCH)
	s.Run(filepath.Join(s.Dir, "clone", "bin", "lab"), "version")
	s.Check(os.RemoveAll(filepath.Join(s.Dir, "clone")))
	if checked := s.Run("sh", "-c", "cd dist && sha256sum --check SHA256SUMS"); strings.Count(checked, ": OK") != 2 {
		t.Errorf("want the checksums of an archive and a package, got:\n%s", checked)
	}
	s.Run("sh", "-c", "dpkg-deb --extract dist/*.deb root && tar -xzf dist/*.tar.gz && cmp lab_*/lab root/usr/bin/lab")
	for _, file := range []string{
		"bash-completion/completions/lab", "zsh/vendor-completions/_lab", "fish/vendor_completions.d/lab.fish",
	} {
		s.Run("grep", "-q", "__complete", filepath.Join(root, "usr", "share", file))
	}

	program := filepath.Join(root, "usr", "bin", "lab")
	version := strings.TrimSpace(s.Run("sh", "-c", "dpkg-deb --field dist/*.deb Version"))
	if got := s.Run(program, "version"); !strings.HasPrefix(got, "lab "+version+" ") {
		t.Errorf("package %s holds %s", version, got)
	}
	passesBasicElsewhere(s, program)
}

func passesBasicElsewhere(s *sandbox, program string) {
	s.t.Helper()
	s.Dir = filepath.Join(s.Dir, awkwardFolder)
	s.Home = filepath.Join(s.Dir, "labs")
	s.Check(os.Mkdir(s.Dir, 0o755))
	s.Run(program, "up", "kerberos")
	s.Run(program, "run", "basic", "--name", "kerberos")
	s.Run(program, "down")
	s.Gone()
}
