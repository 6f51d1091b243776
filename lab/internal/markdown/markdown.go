// Package markdown splits Markdown into sections, and renders it for a terminal or a web page.
package markdown

import (
	"bytes"
	"html/template"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

const maxHeadingLevel = 6

// Section is a heading and the Markdown up to the next one.
type Section struct {
	// Level is 0 for what comes before the first heading.
	Level int
	Title string
	Body  string
}

func engine() goldmark.Markdown { return goldmark.New(goldmark.WithExtensions(extension.Table)) }

func parse(source []byte) ast.Node { return engine().Parser().Parse(text.NewReader(source)) }

// Sections splits a text at its headings of level 1 and 2 that start with #. It ignores a # in a code block.
func Sections(document string) []Section {
	source := []byte(document)
	sections, bodyStart := []Section{{}}, 0
	for node := parse(source).FirstChild(); node != nil; node = node.NextSibling() {
		heading, ok := node.(*ast.Heading)
		if !ok || heading.Level > 2 || heading.Lines().Len() == 0 {
			continue
		}
		title := heading.Lines().At(0)
		lineStart := bytes.LastIndexByte(source[:title.Start], '\n') + 1
		if !bytes.Contains(source[lineStart:title.Start], []byte("#")) {
			continue
		}
		sections[len(sections)-1].Body = strings.Trim(document[bodyStart:lineStart], "\n")
		sections = append(sections, Section{Level: heading.Level, Title: string(title.Value(source))})
		line, _, _ := strings.Cut(document[lineStart:], "\n")
		bodyStart = lineStart + len(line)
	}
	sections[len(sections)-1].Body = strings.Trim(document[bodyStart:], "\n")
	return sections
}

// HTML renders a text for a page that has its own title, so each heading moves down by one level.
// Raw HTML and script links are left out.
func HTML(document string) (template.HTML, error) {
	source := []byte(document)
	root := parse(source)
	for node := root.FirstChild(); node != nil; node = node.NextSibling() {
		if heading, ok := node.(*ast.Heading); ok {
			heading.Level = min(heading.Level+1, maxHeadingLevel)
		}
	}
	var page strings.Builder
	err := engine().Renderer().Render(&page, source, root)
	return template.HTML(page.String()), err
}

// Code returns a code block that holds content, whatever backticks are in it.
func Code(language, content string) string {
	fence := "```"
	for strings.Contains(content, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimRight(content, "\n") + "\n" + fence + "\n"
}

// Printable removes control characters, which a terminal could take as commands.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, s)
}
