package yamldoc

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"flinklab/lab/internal/problem"
)

// MaxFileSize is the limit on a YAML or SQL file, in bytes.
const MaxFileSize = 4 << 20

// The limits on a document. Values and text count again each time an alias repeats them.
const (
	maxDepth  = 64
	maxValues = 500_000
	maxText   = 4 * MaxFileSize
)

// parse returns the one YAML document in text.
func parse(name, text string) (*yaml.Node, error) {
	var root *yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, problem.Input("%s is empty", name).Try("`lab init` writes a file to start from.")
		case errors.Is(err, io.EOF):
			return root, (&budget{file: name}).spend(root, 0)
		case err != nil:
			return nil, syntaxError(name, text, err)
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case root != nil:
			return nil, problem.Input("%s: a second YAML document starts here", Position{name, document.Line}).
				Try("Keep one document in each file.")
		default:
			root = document.Content[0]
		}
	}
}

// syntaxError moves the line to the front. The library exports no error type that has it.
func syntaxError(name, text string, err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	at := Position{File: name}
	if marks := regexp.MustCompile(`line (\d+)`).FindAllStringSubmatch(message, -1); marks != nil {
		at.Line, _ = strconv.Atoi(marks[len(marks)-1][1])
	}
	var line string
	if lines := strings.Split(text, "\n"); at.Line > 0 && at.Line <= len(lines) {
		line = lines[at.Line-1]
	}
	return problem.Input("%s: not valid YAML: %s", at, message).Try("%s", syntaxHint(text, line))
}

func syntaxHint(text, line string) string {
	switch {
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		return "Indent with spaces: YAML allows no tabs there."
	case strings.HasPrefix(line, "```"):
		return "Remove the ``` lines, which are Markdown."
	case strings.ContainsAny(text, "\u00a0\u3000\uff1a"):
		return "The file holds no-break or full-width spaces or colons, as pasted text can. " +
			"YAML's own must be plain ASCII."
	}
	return `Check the indentation and brackets. ` +
		`Text that holds ": ", " #" or braces needs quotes, or a block that starts with |.`
}

// budget measures a document as the decoder will see it, with aliases written out.
type budget struct {
	file         string
	values, text int
}

func (b *budget) spend(node *yaml.Node, depth int) error {
	at := Position{b.file, node.Line}
	node = followAlias(node)
	b.values++
	b.text += len(node.Value)
	switch {
	case depth > maxDepth:
		return problem.Input("%s: nested more than %d levels deep", at, maxDepth).
			Try("Put deep records in a file of their own.")
	case b.values > maxValues || b.text > maxText:
		const tooLarge = "%s: more than %d values or %d MiB of text, counting what aliases repeat"
		return problem.Input(tooLarge, at, maxValues, maxText>>20).
			Try("Put the records in a file of their own, or generate them.")
	case node.Style&yaml.TaggedStyle != 0 && node.ShortTag() != "!!str":
		return problem.Input("%s: YAML tags are not supported", at).Try("Put text that starts with ! in quotes.")
	}
	for _, child := range node.Content {
		if err := b.spend(child, depth+1); err != nil {
			return err
		}
	}
	return nil
}
