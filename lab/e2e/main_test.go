//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
)

// TestMain puts a new build of lab on PATH, and every temporary folder under
// one root, so that whatever the tests leave is found even after Ctrl-C.
func TestMain(m *testing.M) {
	root, err := os.MkdirTemp("", "lab-e2e-")
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		interrupted := make(chan os.Signal, 1)
		signal.Notify(interrupted, os.Interrupt, syscall.SIGTERM)
		<-interrupted
		exit(root, 130)
	}()
	if err := prepare(root); err != nil {
		log.Print(errors.Join(err, os.RemoveAll(root)))
		os.Exit(1)
	}
	exit(root, m.Run())
}

func exit(root string, code int) {
	if err := errors.Join(removeLabsUnder(root), os.RemoveAll(root)); err != nil {
		log.Fatal(err)
	}
	os.Exit(code)
}

func prepare(root string) error {
	if _, err := docker("version"); err != nil {
		return fmt.Errorf("these tests need a Docker engine, which `task setup` installs: %w", err)
	}
	repo, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		return err
	}
	bin := filepath.Join(root, "bin")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", bin+string(filepath.Separator), "flinklab/lab")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building lab: %w\n%s", err, output)
	}
	return errors.Join(
		os.Chmod(root, 0o755), // some tests run lab as another user
		os.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH")),
		os.Setenv("REPO", repo),
		os.Setenv("GOTMPDIR", root),
	)
}
