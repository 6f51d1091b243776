package markdown

import (
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/yuin/goldmark/ast"
	extension "github.com/yuin/goldmark/extension/ast"
)

// The styles, as parameters of the terminal's SGR sequence. They leave the
// background alone, so that they read on dark and light themes.
const (
	plain     = ""
	bold      = "1"
	faint     = "2"
	italic    = "3"
	underline = "4"
	green     = "32"
	cyan      = "36"
	boldBlue  = "1;34"
)

const (
	codeIndent = "    "
	// narrowest keeps deeply nested text readable.
	narrowest = 20
)

// Terminal sets text in lines.
type Terminal struct {
	// Width is the most columns that prose takes. Code is never folded, so that it can be copied.
	Width int
	// Colour allows escape sequences. Without it, code in a sentence keeps its backticks.
	Colour bool
}

// Set returns the document as lines for a terminal.
func (t Terminal) Set(document string) string {
	s := setter{Terminal: t, source: []byte(Printable(document))}
	return strings.Join(s.blocks(parse(s.source), t.Width), "\n") + "\n"
}

type setter struct {
	Terminal
	source []byte
}

func (s setter) paint(style, text string) string {
	if !s.Colour || style == plain || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (s setter) blocks(parent ast.Node, width int) []string {
	var lines []string
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		block := s.block(node, max(width, narrowest))
		if len(lines) > 0 && len(block) > 0 && node.PreviousSibling().Kind() != ast.KindTextBlock {
			lines = append(lines, "")
		}
		lines = append(lines, block...)
	}
	return lines
}

func (s setter) block(node ast.Node, width int) []string {
	switch node := node.(type) {
	case *ast.Heading:
		return s.heading(node, width)
	case *ast.Paragraph, *ast.TextBlock:
		return texts(s.fold(s.spans(node, plain), width))
	case *ast.FencedCodeBlock:
		return s.code(node, string(node.Language(s.source)))
	case *ast.CodeBlock:
		return s.code(node, "")
	case *ast.Blockquote:
		bar := s.paint(boldBlue, "│") + " "
		return indent(s.blocks(node, width-2), bar, bar)
	case *ast.List:
		return s.list(node, width)
	case *extension.Table:
		return s.table(node, width)
	case *ast.ThematicBreak:
		return []string{s.paint(faint, strings.Repeat("─", width))}
	}
	return nil
}

func (s setter) heading(heading *ast.Heading, width int) []string {
	folded := s.fold(s.spans(heading, boldBlue), width)
	lines := texts(folded)
	switch {
	case heading.Level == 1:
		return append(lines, s.paint(boldBlue, strings.Repeat("━", width)))
	case !s.Colour && len(folded) > 0:
		return append(lines, strings.Repeat("─", folded[0].width))
	}
	return lines
}

// code tells commands to type from what they print, which is written as text.
func (s setter) code(node ast.Node, language string) []string {
	style := cyan
	switch language {
	case "sh", "bash", "shell":
		style = green
	case "text", "":
		style = plain
	}
	var lines []string
	for line := range strings.Lines(string(node.Lines().Value(s.source))) {
		lines = append(lines, s.paint(style, strings.TrimRight(line, "\n")))
	}
	return indent(lines, codeIndent, codeIndent)
}

func (s setter) list(list *ast.List, width int) []string {
	var lines []string
	number := list.Start
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := "  • "
		if list.IsOrdered() {
			marker = fmt.Sprintf("%2d. ", number)
			number++
		}
		if len(lines) > 0 && !list.IsTight {
			lines = append(lines, "")
		}
		room := runewidth.StringWidth(marker)
		lines = append(lines, indent(s.blocks(item, width-room), marker, strings.Repeat(" ", room))...)
	}
	return lines
}

func indent(lines []string, first, rest string) []string {
	prefix := first
	for i, line := range lines {
		lines[i] = strings.TrimRight(prefix+line, " ")
		prefix = rest
	}
	return lines
}
