package markdown

import (
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/yuin/goldmark/ast"
	extension "github.com/yuin/goldmark/extension/ast"
)

// The styles, as parameters of the terminal's SGR sequence. They do not change the
// background, so that they are readable on dark and light themes.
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
	// minWidth keeps deeply nested text readable.
	minWidth = 20
)

// Terminal renders Markdown for a terminal.
type Terminal struct {
	// Width is the column at which prose is wrapped. Code is never wrapped, so that it can be copied.
	Width int
	// Colour allows escape sequences. Without it, code in a sentence keeps its backticks.
	Colour bool
}

// Set renders the document as lines for a terminal.
func (t Terminal) Set(document string) string {
	r := renderer{Terminal: t, source: []byte(Printable(document))}
	return strings.Join(r.blocks(parse(r.source), t.Width), "\n") + "\n"
}

type renderer struct {
	Terminal
	source []byte
}

func (r renderer) paint(style, text string) string {
	if !r.Colour || style == plain || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (r renderer) blocks(parent ast.Node, width int) []string {
	var lines []string
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		block := r.block(node, max(width, minWidth))
		if len(lines) > 0 && len(block) > 0 && node.PreviousSibling().Kind() != ast.KindTextBlock {
			lines = append(lines, "")
		}
		lines = append(lines, block...)
	}
	return lines
}

func (r renderer) block(node ast.Node, width int) []string {
	switch node := node.(type) {
	case *ast.Heading:
		return r.heading(node, width)
	case *ast.Paragraph, *ast.TextBlock:
		return texts(r.wrap(r.spans(node, plain), width))
	case *ast.FencedCodeBlock:
		return r.code(node, string(node.Language(r.source)))
	case *ast.CodeBlock:
		return r.code(node, "")
	case *ast.Blockquote:
		bar := r.paint(boldBlue, "│") + " "
		return indent(r.blocks(node, width-2), bar, bar)
	case *ast.List:
		return r.list(node, width)
	case *extension.Table:
		return r.table(node, width)
	case *ast.ThematicBreak:
		return []string{r.paint(faint, strings.Repeat("─", width))}
	}
	return nil
}

func (r renderer) heading(heading *ast.Heading, width int) []string {
	wrapped := r.wrap(r.spans(heading, boldBlue), width)
	lines := texts(wrapped)
	switch {
	case heading.Level == 1:
		return append(lines, r.paint(boldBlue, strings.Repeat("━", width)))
	case !r.Colour && len(wrapped) > 0:
		return append(lines, strings.Repeat("─", wrapped[0].width))
	}
	return lines
}

// code colours a block by its language, so that commands look different from their output.
func (r renderer) code(node ast.Node, language string) []string {
	style := cyan
	switch language {
	case "sh", "bash", "shell":
		style = green
	case "text", "":
		style = plain
	}
	var lines []string
	for line := range strings.Lines(string(node.Lines().Value(r.source))) {
		lines = append(lines, r.paint(style, strings.TrimRight(line, "\n")))
	}
	return indent(lines, codeIndent, codeIndent)
}

func (r renderer) list(list *ast.List, width int) []string {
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
		lines = append(lines, indent(r.blocks(item, width-room), marker, strings.Repeat(" ", room))...)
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
