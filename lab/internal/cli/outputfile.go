package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"flinklab/lab/internal/problem"
)

// outputKind is a kind of file that a flag asks lab to write.
type outputKind struct {
	flag, what string
	// start matches the first bytes of every file of this kind.
	start *regexp.Regexp
}

// logPrefix matches how a line of `lab logs` starts: any service's name, padded to 12 columns, and a bar.
// The width tells it from a table, or from the logs of Compose.
var logPrefix = func() string {
	const width = 12
	names := []string{fmt.Sprintf(`[a-z0-9-]{%d,}`, width)}
	for length := 1; length < width; length++ {
		names = append(names, fmt.Sprintf(`[a-z0-9-]{%d} {%d}`, length, width-length))
	}
	return `(?:` + strings.Join(names, "|") + `) \| `
}()

var (
	junitOutput = outputKind{"--junit", "a JUnit report", regexp.MustCompile(`\A(<\?xml[^>]*>)?\s*<testsuites?\b`)}
	htmlOutput  = outputKind{"--html", "a report of lab run",
		regexp.MustCompile(`(?s)\A\s*<!DOCTYPE html>.*<title>lab run: `)}
	handoutOutput = outputKind{"-o", "a handout",
		regexp.MustCompile(`(?s)\A\s*<!DOCTYPE html>.*default-src 'none'.*:root \{ color-scheme: light; --ink: `)}
	logsOutput = outputKind{"--logs", "a lab's logs", regexp.MustCompile(`\A` + logPrefix)}
)

// check finds out, before any work, whether the file can be written. It lets lab replace only an empty file or an
// earlier output of this kind: after `--junit *.yaml`, the shell has made a scenario the flag's value.
func (k outputKind) check(name string) error {
	if name == "" {
		return nil
	}
	info, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(filepath.Dir(name), 0o750)
	}
	switch {
	case err != nil:
		return problem.Input("%s cannot write %s: %w", k.flag, name, err).Try("Name another file.")
	case info == nil:
		return nil
	case info.IsDir():
		return problem.Input("%s cannot write %s: it is a folder", k.flag, name).Try("Name a file.")
	case !info.Mode().IsRegular() || info.Size() == 0 || filepath.Dir(name) == "/dev" || k.matches(name):
		return nil // /dev/stdout may lead to a log file
	}
	return problem.Input("%s would overwrite %s, which is not %s", k.flag, name, k.what).
		Try("Nothing was changed. Put the name of a new file right after %s.", k.flag)
}

func (k outputKind) matches(name string) bool {
	const enough = 4 << 10
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, enough))
	return k.start.Match(start)
}

// sameFile reports whether two names lead to one regular file, or will once it exists.
func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return infoA.Mode().IsRegular() && os.SameFile(infoA, infoB)
	}
	pathA, _ := filepath.Abs(a)
	pathB, _ := filepath.Abs(b)
	return a != "" && b != "" && pathA == pathB
}
