//go:build linux

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// bench is where one case runs: a temporary folder with a LAB_HOME of its own.
// After the first error nothing more is run or recorded, so cases read as scripts.
type bench struct {
	options
	ctx       context.Context
	repo, dir string
	env       []string
	results   *table
	cleanups  []func()
	err       error
}

func newBench(ctx context.Context, repo string, o options, results *table) *bench {
	dir, err := os.MkdirTemp("", "lab-bench-")
	b := &bench{options: o, ctx: ctx, repo: repo, dir: dir, results: results, err: err}
	b.env = append(os.Environ(), "LAB_HOME="+b.path("labs"))
	b.cleanups = append(b.cleanups, b.purgeLabs)
	return b
}

// close cleans up, even after an error or Ctrl-C, and returns what went wrong.
func (b *bench) close() error {
	if b.dir == "" {
		return b.err
	}
	failures := b.err
	b.ctx = context.WithoutCancel(b.ctx)
	for _, cleanup := range slices.Backward(b.cleanups) {
		b.err = nil
		cleanup()
		failures = errors.Join(failures, b.err)
	}
	return errors.Join(failures, os.RemoveAll(b.dir))
}

func (b *bench) purgeLabs() {
	folders, _ := filepath.Glob(b.path("labs/*/compose.yaml")) // fails only on a bad pattern
	for _, file := range folders {
		b.lab("down", "--purge", "--name", filepath.Base(filepath.Dir(file)))
	}
}

func (b *bench) check(err error) { b.err = cmp.Or(b.err, err) }

func (b *bench) require(ok bool, format string, args ...any) {
	if !ok {
		b.check(fmt.Errorf(format, args...))
	}
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

// write makes a file in the case's folder and returns its path.
func (b *bench) write(name, content string) string {
	if b.err == nil {
		b.check(os.MkdirAll(filepath.Dir(b.path(name)), 0o755))
		b.check(os.WriteFile(b.path(name), []byte(content), 0o644))
	}
	return b.path(name)
}

func (b *bench) read(path string) string {
	content, err := os.ReadFile(path)
	b.check(err)
	return string(content)
}

// command prepares a program that is interrupted, not killed, so that it can clean up.
func (b *bench) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(b.ctx, program, args...)
	command.Dir, command.Env = b.dir, b.env
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGINT) }
	command.WaitDelay = time.Minute
	return command
}

// stream runs a command that must succeed.
func (b *bench) stream(command *exec.Cmd, stdout io.Writer) {
	if b.err != nil {
		return
	}
	var stderr strings.Builder
	command.Stdout, command.Stderr = stdout, &stderr
	if err := command.Run(); err != nil {
		b.check(fmt.Errorf("%s: %w\n%s", strings.Join(command.Args, " "), err, &stderr))
	}
}

// output runs a command that must succeed, and returns what it printed.
func (b *bench) output(command *exec.Cmd) string {
	var stdout strings.Builder
	healthy := b.err == nil
	b.stream(command, &stdout)
	if healthy && b.err != nil {
		b.err = fmt.Errorf("%w%s", b.err, &stdout)
	}
	return strings.TrimSpace(stdout.String())
}

func (b *bench) run(program string, args ...string) string {
	return b.output(b.command(program, args...))
}

func (b *bench) lab(args ...string) string { return b.run("lab", args...) }

// record adds one sample to the table.
func (b *bench) record(measure string, u unit, c column, value float64) {
	if b.err == nil {
		log.Printf("%s, %s: %s %s", measure, c, digits(value), u)
		b.results.add(measure, u, c, value)
	}
}

// time records how long work takes.
func (b *bench) time(measure string, c column, work func()) {
	began := time.Now()
	work()
	b.record(measure, seconds, c, time.Since(began).Seconds())
}

// timeLab records how long a lab command takes.
func (b *bench) timeLab(measure string, args ...string) {
	b.time(measure, withLab, func() { b.lab(args...) })
}
