package markdown

import (
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// span is a run of text in one style.
type span struct {
	text, style string
	// whole keeps a command on one line.
	whole bool
}

// piece is text with its escape sequences, and its width in columns.
type piece struct {
	text  string
	width int
}

func (p piece) plus(other piece) piece { return piece{p.text + other.text, p.width + other.width} }

func texts(pieces []piece) []string {
	lines := make([]string, len(pieces))
	for i, p := range pieces {
		lines[i] = p.text
	}
	return lines
}

func (r renderer) spans(parent ast.Node, style string) []span {
	var spans []span
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			spans = append(spans, span{text: r.prose(node), style: style})
		case *ast.CodeSpan:
			spans = append(spans, r.codeSpan(node))
		case *ast.Emphasis:
			spans = append(spans, r.spans(node, []string{italic, bold}[node.Level-1])...)
		case *ast.AutoLink:
			spans = append(spans, span{text: string(node.Label(r.source)), style: underline})
		case *ast.Link:
			spans = append(spans, r.spans(node, style)...)
			spans = append(spans, span{text: " (" + string(node.Destination) + ")", style: faint})
		default:
			spans = append(spans, r.spans(node, style)...)
		}
	}
	return spans
}

func (r renderer) prose(node *ast.Text) string {
	unescaped := util.UnescapePunctuations(node.Value(r.source))
	resolved := util.ResolveEntityNames(util.ResolveNumericReferences(unescaped))
	// A character reference can spell a control character, so the result is cleaned again.
	text := Printable(string(resolved))
	if node.SoftLineBreak() || node.HardLineBreak() {
		return text + " "
	}
	return text
}

func (r renderer) codeSpan(node *ast.CodeSpan) span {
	var code strings.Builder
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if text, ok := child.(*ast.Text); ok {
			code.WriteString(strings.ReplaceAll(string(text.Value(r.source)), "\n", " "))
		}
	}
	if !r.Colour {
		return span{text: "`" + code.String() + "`", whole: true}
	}
	return span{text: code.String(), style: cyan, whole: true}
}

// word is text that is never split across lines. spaced tells whether a space comes before it.
type word struct {
	piece
	spaced bool
}

// words breaks at spaces, and before each wide letter, since Chinese and Japanese have no spaces.
func (r renderer) words(spans []span, width int) []word {
	words := []word{{}}
	for _, span := range spans {
		whole := span.whole && runewidth.StringWidth(span.text) <= width
		start := 0
		take := func(end int) {
			last, text := &words[len(words)-1], span.text[start:end]
			last.piece = last.plus(piece{r.paint(span.style, text), runewidth.StringWidth(text)})
		}
		for i, c := range span.text {
			space := c == ' ' || c == '\t'
			wideLetter := runewidth.RuneWidth(c) > 1 && unicode.IsLetter(c)
			if whole || !space && !wideLetter {
				continue
			}
			take(i)
			start = i
			if space {
				start++
			}
			last := words[len(words)-1]
			words = append(words, word{spaced: space || last.spaced && last.width == 0})
		}
		take(len(span.text))
	}
	return words
}

func (r renderer) wrap(spans []span, width int) []piece {
	var lines []piece
	for _, word := range r.words(spans, width) {
		continued := word.piece
		if word.spaced {
			continued = piece{" ", 1}.plus(word.piece)
		}
		switch last := len(lines) - 1; {
		case word.width == 0:
		case last >= 0 && lines[last].width+continued.width <= width:
			lines[last] = lines[last].plus(continued)
		default:
			lines = append(lines, word.piece)
		}
	}
	return lines
}
