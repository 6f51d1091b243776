// Package scripttest adds to testscript the commands that every script of this project can use.
package scripttest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"flinklab/lab/internal/wait"
)

// Command is a script command. neg is set when its line starts with "!".
type Command = func(ts *testscript.TestScript, neg bool, args []string)

// Commands returns the commands by name.
func Commands() map[string]Command {
	return map[string]Command{
		"exits":      exits,
		"eventually": eventually,
		"capture":    capture,
		"replace":    replace,
	}
}

// exits runs a program and checks its exact exit code.
func exits(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM [ARG...]")
	}
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got, err := ExitCode(ts.Exec(args[1], args[2:]...))
	ts.Check(err)
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}

// ExitCode turns the result of running a program into its exit code. It fails if the program did not run.
func ExitCode(err error) (int, error) {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), nil
	}
	return 0, err
}

// eventually runs a program until it succeeds, or after "!" until it fails.
// With -match, its output must also match the pattern.
func eventually(ts *testscript.TestScript, neg bool, args []string) {
	pattern := regexp.MustCompile("")
	if len(args) > 1 && args[0] == "-match" {
		pattern, args = compile(ts, args[1]), args[2:]
	}
	if len(args) < 2 {
		ts.Fatalf("usage: [!] eventually [-match REGEXP] LIMIT PROGRAM [ARG...]")
	}
	limit, err := time.ParseDuration(args[0])
	ts.Check(err)
	ts.Check(wait.For(context.Background(), strings.Join(args[1:], " "), limit, func(context.Context) error {
		code, err := ExitCode(ts.Exec(args[1], args[2:]...))
		switch {
		case err != nil:
			return wait.Stop(err)
		case (code != 0) != neg:
			return fmt.Errorf("exit code %d", code)
		case !pattern.MatchString(ts.ReadFile("stdout") + ts.ReadFile("stderr")):
			return fmt.Errorf("no match for %s", pattern)
		}
		return nil
	}))
}

// capture sets a variable to what the pattern's one group matches in the last standard output.
func capture(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 2 {
		ts.Fatalf("usage: capture VARIABLE REGEXP")
	}
	match := compile(ts, args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if len(match) != 2 {
		ts.Fatalf("stdout has no match with one group for %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// replace changes every occurrence of a text in a file, and fails if there is none.
func replace(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) != 3 {
		ts.Fatalf("usage: replace FILE OLD NEW")
	}
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o600))
}

func compile(ts *testscript.TestScript, pattern string) *regexp.Regexp {
	compiled, err := regexp.Compile("(?m)" + pattern)
	ts.Check(err)
	return compiled
}
