package sqltext

import (
	"path"
	"strings"
)

var (
	configComment = lazy(`(?m)^[ \t]*(?:#|//)[^\n]*\n?`)
	configName    = lazy(`^["']?([^\s=:"']+)["']?[ \t]*(?:=|:(?:[ \t]|$))[ \t]*`)
	// configSyntax matches a line that holds no value, such as a section or a realm of krb5.conf.
	configSyntax = lazy(`^(?:\[\w+\]|[{}];?|---|[\w.-]+ *= *\{|[\w.-]+ *= *[A-Z]+(?:\.[A-Z]+)+)?$`)
)

// inConfig searches a file of settings: properties, YAML, krb5.conf or JAAS. A comment may
// hold any secret, so the finder's text is the file without its comments.
func inConfig(file, text string) *finder {
	f := &finder{text: configComment().ReplaceAllString(text, "")}
	if path.Ext(file) == ".conf" && strings.Contains(f.text, "LoginModule") {
		f.jaas(0, len(f.text))
		return f
	}
	var parents yamlParents
	for at := 0; at < len(f.text); {
		indent := span(f.text[at:], isBlank)
		from := at + indent
		end := from + logicalLine(f.text[from:])
		line := strings.TrimRight(f.text[from:end], " \t\r")
		to := from + len(line)
		at = end + 1
		if configSyntax().MatchString(line) {
			continue
		}
		item := strings.HasPrefix(line, "- ")
		prefix := parents.enter(indent, item)
		m := configName().FindStringSubmatch(line)
		switch {
		case item:
			f.configValue(strings.TrimSuffix(prefix, "."), from+len("- "), to)
		case m == nil || parents.inText():
			f.hide(strings.TrimSuffix(prefix, "."), from, to)
		case path.Ext(file) != ".yaml":
			f.option(m[1], from+len(m[0]), to)
		default:
			value := line[len(m[0]):]
			parents = append(parents, yamlParent{prefix + m[1] + ".", indent, value != ""})
			if strings.Trim(value, "|>+-") != "" {
				f.configValue(prefix+m[1], from+len(m[0]), to)
			}
		}
	}
	return f
}

// configValue searches a value of YAML, without its quotes.
func (f *finder) configValue(name string, from, to int) {
	value := f.text[from:to]
	isQuoted := len(value) > 1 && value[0] == value[len(value)-1] && strings.IndexByte(`"'`, value[0]) >= 0
	if isQuoted {
		from, to = from+1, to-1
	} else if comment := strings.Index(value, " #"); comment >= 0 {
		f.hide("comment", from+comment+len(" #"), to)
		to = from + comment
	}
	f.option(name, from, to)
}

// logicalLine returns the length of a line, with those that a final backslash joins to it.
func logicalLine(rest string) (length int) {
	for line := range strings.Lines(rest) {
		if !strings.HasSuffix(strings.TrimRight(line, "\r\n"), `\`) {
			return length + len(strings.TrimSuffix(line, "\n"))
		}
		length += len(line)
	}
	return length
}

// yamlParents holds the keys that a line of YAML is nested in, the outermost first.
type yamlParents []yamlParent

type yamlParent struct {
	prefix string
	indent int
	// text says that the key has a value, so that deeper lines are more of that value.
	text bool
}

// enter removes the keys that end before a line, and returns the prefix of the names on that line.
func (p *yamlParents) enter(indent int, item bool) string {
	if item {
		indent++ // a list may have the same indent as its key
	}
	for ; len(*p) > 0; *p = (*p)[:len(*p)-1] {
		if last := (*p)[len(*p)-1]; last.indent < indent {
			return last.prefix
		}
	}
	return ""
}

func (p yamlParents) inText() bool { return len(p) > 0 && p[len(p)-1].text }
