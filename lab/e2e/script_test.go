//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"flinklab/lab/internal/scripttest"
)

func TestQuickScripts(t *testing.T) { runScripts(t, "quick") }

func TestFullScripts(t *testing.T) { runScripts(t, "full") }

// runScripts gives each script the user's environment, cache included, and a LAB_HOME of its own.
func runScripts(t *testing.T, folder string) {
	t.Helper()
	t.Parallel()
	commands := scripttest.Commands()
	commands["lab"] = labCommand
	commands["gone"] = goneCommand
	commands["nosecrets"] = noSecretsCommand
	testscript.Run(t, testscript.Params{
		Dir:  filepath.Join("testdata", folder),
		Cmds: commands,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(os.Environ(), env.Vars...)
			env.Setenv("HOME", os.Getenv("HOME"))
			env.Setenv("LAB_HOME", filepath.Join(env.WorkDir, ".labs"))
			env.Defer(func() {
				if err := removeLabsUnder(env.WorkDir); err != nil {
					env.T().Fatal(err)
				}
			})
			return nil
		},
	})
}

// labCommand is short for "exec lab". Only the long form can run in the background.
func labCommand(ts *testscript.TestScript, neg bool, args []string) {
	if len(args) > 0 && strings.HasPrefix(args[len(args)-1], "&") {
		ts.Fatalf("use exec to run lab in the background")
	}
	code, err := scripttest.ExitCode(ts.Exec("lab", args...))
	ts.Check(err)
	if (code != 0) != neg {
		ts.Fatalf("unexpected exit code %d", code)
	}
}

// goneCommand checks that no container, network or volume is left of one lab, or of any in the script.
func goneCommand(ts *testscript.TestScript, neg bool, args []string) {
	if len(args) > 1 {
		ts.Fatalf("usage: [!] gone [LAB]")
	}
	left, err := leftOf(ts.Getenv("WORK"), strings.Join(args, ""))
	ts.Check(err)
	if (len(left) > 0) != neg {
		ts.Fatalf("left in the engine: %v", left)
	}
}

// noSecretsCommand checks that files, folders, stdout or stderr hold no secret of a lab whose folder exists.
func noSecretsCommand(ts *testscript.TestScript, neg bool, args []string) {
	if len(args) < 2 {
		ts.Fatalf("usage: [!] nosecrets LAB PATH...")
	}
	secrets, err := secretsOf(filepath.Join(ts.Getenv("LAB_HOME"), args[0]))
	ts.Check(err)
	var leaks []string
	for _, path := range args[1:] {
		if path == "stdout" || path == "stderr" {
			leaks = append(leaks, secrets.foundIn(path, ts.ReadFile(path))...)
			continue
		}
		found, err := secrets.foundUnder(ts.MkAbs(path))
		ts.Check(err)
		leaks = append(leaks, found...)
	}
	if (len(leaks) > 0) != neg {
		ts.Fatalf("secrets found: %q", leaks)
	}
}
