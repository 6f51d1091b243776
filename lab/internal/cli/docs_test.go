package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mattn/go-shellwords"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"flinklab/lab/internal/spec"
	"flinklab/lab/internal/stack"
)

// example is what follows "lab" in a page.
type example struct {
	text string
	// whole is false for a mention in prose, which may leave out arguments or have placeholders for values.
	whole bool
}

var (
	codeBlock   = regexp.MustCompile("(?s)```.*?```")
	codeSpan    = regexp.MustCompile("`([^`]+)`")
	commandName = regexp.MustCompile(`(?m)(?:^ *|\$ |[|&;] |run: |=\S+ )(?:bin/)?lab\b`)
	substituted = regexp.MustCompile(`\$\((lab [^)]*)\)`)
	lineEnd     = regexp.MustCompile(`(?s)(\n| #|\\\|).*`)
)

// exampleServices are what the pages call a service of the user's own.
var exampleServices = []string{"NAME", "SERVICE", "memcached"}

func examplesIn(code string, whole bool) (examples []example) {
	code = strings.ReplaceAll(code, "\\\n", "")
	for _, inner := range substituted.FindAllStringSubmatch(code, -1) {
		code += "\n" + inner[1]
	}
	for _, at := range commandName.FindAllStringIndex(code, -1) {
		if text, ok := strings.CutPrefix(code[at[1]:], " "); ok && !strings.HasPrefix(text, "COMMAND") {
			examples = append(examples, example{lineEnd.ReplaceAllString(text, ""), whole})
		}
	}
	return examples
}

func examplesInPage(page string) (examples []example) {
	for _, block := range codeBlock.FindAllString(page, -1) {
		examples = append(examples, examplesIn(block, true)...)
	}
	for _, span := range codeSpan.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		examples = append(examples, examplesIn(strings.ReplaceAll(span[1], "\n", " "), false)...)
	}
	return examples
}

// check parses the example as lab would, and runs nothing.
func (e example) check() error {
	words, err := shellwords.Parse(e.text)
	if err != nil {
		return err
	}
	root := newRootCommand(&environment{})
	root.InitDefaultCompletionCmd()
	command, rest, err := root.Find(words)
	if err != nil {
		return err
	}
	command.InitDefaultHelpFlag()
	command.Flags().AddFlagSet(command.InheritedFlags())
	if e.whole {
		err = command.ParseFlags(rest)
	} else {
		err = command.Flags().ParseAll(rest, func(*pflag.Flag, string) error { return nil })
		if _, noValue := errors.AsType[*pflag.ValueRequiredError](err); noValue {
			err = nil
		}
	}
	args, valid := command.Flags().Args(), command.ValidArgs
	if command.Name() == "connect" {
		valid = slices.Concat(stack.UsualForms, spec.ShippedServers(), exampleServices)
	}
	switch {
	case err != nil:
		return err
	case command.HasSubCommands() && len(args) > 0:
		return fmt.Errorf("unknown command %q", args[0])
	case len(valid) > 0 && len(args) > 0 && !slices.Contains(valid, args[0]):
		return fmt.Errorf("unknown argument %q", args[0])
	case e.whole:
		return errors.Join(command.ValidateArgs(args), command.ValidateRequiredFlags(), command.ValidateFlagGroups())
	}
	return nil
}

func checkAll(t *testing.T, where string, examples []example) {
	t.Helper()
	for _, e := range examples {
		if err := e.check(); err != nil {
			t.Errorf("%s: lab %s: %v", where, e.text, err)
		}
	}
}

func TestCommandLinesInThePagesParse(t *testing.T) {
	repo, count := os.DirFS("../../.."), 0
	for _, top := range []string{"README.md", "CHANGELOG.md", "docs", "scenarios"} {
		err := fs.WalkDir(repo, top, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != ".md" {
				return err
			}
			page, err := fs.ReadFile(repo, name)
			examples := examplesInPage(string(page))
			checkAll(t, name, examples)
			count += len(examples)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Log(count, "command lines")
	if count == 0 {
		t.Error("the pages have no command lines")
	}
}

func TestCommandLinesInTheHelpParse(t *testing.T) {
	root := newRootCommand(&environment{})
	for left := []*cobra.Command{root}; len(left) > 0; left = append(left[1:], left[0].Commands()...) {
		checkAll(t, left[0].CommandPath(), append(examplesIn(left[0].Example, true), examplesInPage(left[0].Long)...))
	}
}

func TestWrongCommandLinesAreNoticed(t *testing.T) {
	for _, page := range []string{
		"`lab upp`", "`lab up --flnk V`", "`lab workshop stert`", "`lab connect jass`", "`A=b lab up -z`",
		"```sh\nlab up | lab consume\n```", "```sh\neval \"$(lab conect env)\"\n```",
		"```\n$ bin/lab consume a --count many\n```",
	} {
		if !slices.ContainsFunc(examplesInPage(page), func(e example) bool { return e.check() != nil }) {
			t.Errorf("%q passed", page)
		}
	}
}
