// Package classlist turns what JVMs logged about the classes they loaded into
// the list from which `java -Xshare:dump` makes a class-data archive.
//
// A JVM can write such a list itself, but leaves out the classes of custom
// loaders. Flink loads its planner and its RPC system that way, and they are a
// third of all it loads. To archive one, the list must name its jar and supertypes.
package classlist

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// With -Xlog:class+load=debug and only the tid decorator, a JVM writes these two lines for each class.
var (
	nameLine  = regexp.MustCompile(`^\[(\d+) *\] (\S+) source: (?:file:)?(.+)`)
	typesLine = regexp.MustCompile(`^\[(\d+) *\] +klass: (\w+) super: (\w+)(?: interfaces: ([\w ]+))? loader: (.*)`)
	// builtInLoader tells the boot, platform and application loaders from custom ones.
	builtInLoader = regexp.MustCompile(`'bootstrap'|ClassLoaders\$(App|Platform)ClassLoader`)
)

// List builds a class list.
type List struct {
	// Archivable reports whether the dump can read a class, such as java/lang/Object, from its source:
	// a jar, or a module such as "jrt:/java.base". If it cannot, the class's subtypes are left out too.
	Archivable func(name, source string, customLoader bool) bool

	text strings.Builder
	ids  map[class]int
	seen map[string]bool
}

// class identifies a class in an archive. An archive can hold a name twice: for built-in and for custom loaders.
type class struct {
	name         string
	customLoader bool
}

// AddLog adds the classes in one JVM's log.
func (l *List) AddLog(log string) {
	nameLines := map[string][]string{} // by thread: the first line of a class, until the second comes
	ids := map[string]int{}            // by address in this JVM
	for line := range strings.Lines(log) {
		if match := nameLine.FindStringSubmatch(line); match != nil {
			nameLines[match[1]] = match
			continue
		}
		match := typesLine.FindStringSubmatch(line)
		if match == nil || nameLines[match[1]] == nil {
			continue
		}
		thread, address, super, interfaces, loader := match[1], match[2], match[3], match[4], match[5]
		name, source := nameLines[thread][2], nameLines[thread][3]
		delete(nameLines, thread)
		if strings.Contains(name, "/") {
			continue // the JVM generated it, for a lambda or the like
		}
		var supertypes []int
		for _, supertype := range strings.Fields(super + " " + interfaces) {
			if strings.Trim(supertype, "0x") != "" { // the superclass of Object has the address 0
				supertypes = append(supertypes, ids[supertype])
			}
		}
		c := class{name: strings.ReplaceAll(name, ".", "/"), customLoader: !builtInLoader.MatchString(loader)}
		ids[address] = l.add(c, source, supertypes)
	}
}

// add lists a class once and returns its id, or 0 if it cannot be archived.
func (l *List) add(c class, source string, supertypes []int) int {
	if id, listed := l.ids[c]; listed {
		return id
	}
	if slices.Contains(supertypes, 0) || !l.Archivable(c.name, source, c.customLoader) {
		return 0
	}
	if l.ids == nil {
		l.ids = map[class]int{}
	}
	l.ids[c] = len(l.ids) + 1
	fmt.Fprint(&l.text, c.name, " id: ", l.ids[c])
	if c.customLoader {
		fmt.Fprint(&l.text, " super: ", supertypes[0])
		if len(supertypes) > 1 {
			fmt.Fprint(&l.text, " interfaces: ", strings.Trim(fmt.Sprint(supertypes[1:]), "[]"))
		}
		fmt.Fprint(&l.text, " source: ", source)
	}
	l.text.WriteByte('\n')
	return l.ids[c]
}

// AddLambdas adds the lambdas from a list that a JVM wrote itself. Call it after AddLog.
func (l *List) AddLambdas(list string) {
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	for line := range strings.Lines(list) {
		if strings.HasPrefix(line, "@") && strings.HasSuffix(line, "\n") && !l.seen[line] {
			l.seen[line] = true
			l.text.WriteString(line)
		}
	}
}

func (l *List) String() string { return l.text.String() }
