package markdown

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/mattn/go-runewidth"
)

func TestSections(t *testing.T) {
	got := Sections("# Title\n\ntext\n\n```sh\n# a comment\n```\n\n### Deep\n\n" +
		"## Hint ##\none\n\nUnderlined\n---\n" +
		"## Last")
	want := []Section{
		{},
		{1, "Title", "text\n\n```sh\n# a comment\n```\n\n### Deep"},
		{2, "Hint", "one\n\nUnderlined\n---"},
		{2, "Last", ""},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v", got)
	}
}

func TestTerminal(t *testing.T) {
	for name, c := range map[string]struct{ in, want string }{
		"wrapped prose":  {"one two three four five six\nseven", "one two three four five\nsix seven"},
		"whole command":  {"first of all run `lab sql -f a`.", "first of all run\n`lab sql -f a`."},
		"unwrapped code": {"```sh\nlab sql -f a.sql -f b.sql -f c.sql\n```", "    lab sql -f a.sql -f b.sql -f c.sql"},
		"bullets":        {"- one two three four five\n- six", "  • one two three four\n    five\n  • six"},
		"numbered list":  {"9. a\n1. b", " 9. a\n10. b"},
		"links":          {"[docs](a.md) <http://b>", "docs (a.md) http://b"},
		"escapes":        {`a\_b &amp; c`, "a_b & c"},
		"Chinese":        {strings.Repeat("表", 13) + " a", strings.Repeat("表", 12) + "\n表 a"},
		"control codes":  {"a\x1b[2Jb &#27;c\u009b", "a[2Jb c"},
		"wrapped cells": {
			"| Key | Says |\n|---|---|\n| `a` | one two three four five |",
			"  Key  Says\n  ───  ─────────────────\n  `a`  one two three\n       four five",
		},
	} {
		if got := (Terminal{Width: 24}).Set(c.in); got != c.want+"\n" {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestColourTakesNoRoom(t *testing.T) {
	text := "# Title\n\n> " + strings.Repeat("some **bold** and `code`, ", 20)
	set := Terminal{Width: 40, Colour: true}.Set(text)
	bare := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(set, "")
	if bare == set || strings.Contains(bare, "`") {
		t.Fatalf("not coloured: %q", set)
	}
	for line := range strings.Lines(bare) {
		width := runewidth.StringWidth(strings.TrimSpace(line))
		if width > 40 || strings.HasPrefix(line, "│") && width < 8 {
			t.Errorf("%d columns: %s", width, line)
		}
	}
}

func TestHTMLLeavesOutScripts(t *testing.T) {
	page, err := HTML("## A\n\n<script>x</script>\n\n[b](javascript:x) `<i>`")
	got := string(page)
	hasRest := strings.Contains(got, "<h3>A</h3>") && strings.Contains(got, "&lt;i&gt;")
	if err != nil || strings.Contains(got, "script") || !hasRest {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestCodeHoldsAFence(t *testing.T) {
	if got := (Terminal{Width: 40}).Set(Code("", "a\n```\n# b")); got != "    a\n    ```\n    # b\n" {
		t.Errorf("got %q", got)
	}
}
