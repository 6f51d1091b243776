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

// The two lines that -Xlog:class+load=debug, decorated with tid alone, writes for each class.
var (
	nameLine  = regexp.MustCompile(`^\[(\d+) *\] (\S+) source: (?:file:)?(.+)`)
	typesLine = regexp.MustCompile(`^\[(\d+) *\] +klass: (\w+) super: (\w+)(?: interfaces: ([\w ]+))? loader: (.*)`)
	// builtInLoader tells the boot, platform and application loaders from custom ones.
	builtInLoader = regexp.MustCompile(`'bootstrap'|ClassLoaders\$(App|Platform)ClassLoader`)
)

// List is a class list in the making.
type List struct {
	// Archivable reports whether the dump will take a class, such as java/lang/Object, from
	// its source: a jar, or the like of "jrt:/java.base". Its subtypes go with it.
	Archivable func(name, source string, customLoader bool) bool

	text strings.Builder
	ids  map[class]int
	seen map[string]bool
}

// class is a name's identity in an archive, which holds it once for the built-in loaders and once for all others.
type class struct {
	name         string
	customLoader bool
}

// AddLog adds the classes in one JVM's log.
func (l *List) AddLog(log string) {
	named := map[string][]string{} // by thread: the first line, waiting for the second
	ids := map[string]int{}        // by address in this JVM
	for line := range strings.Lines(log) {
		if name := nameLine.FindStringSubmatch(line); name != nil {
			named[name[1]] = name
		} else if types := typesLine.FindStringSubmatch(line); types != nil && named[types[1]] != nil {
			name := named[types[1]]
			delete(named, types[1])
			var supertypes []int
			for _, address := range strings.Fields(types[3] + " " + types[4]) {
				if strings.Trim(address, "0x") != "" { // Object has none
					supertypes = append(supertypes, ids[address])
				}
			}
			c := class{strings.ReplaceAll(name[2], ".", "/"), !builtInLoader.MatchString(types[5])}
			if generated := strings.Contains(name[2], "/"); !generated {
				ids[types[2]] = l.add(c, name[3], supertypes)
			}
		}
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
