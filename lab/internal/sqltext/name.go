package sqltext

import "strings"

// Name is the name of a table or another object, perhaps with its catalog and database.
type Name struct {
	// Text is the name as the statement has it, with its quotes. It is "" if there is no name.
	Text string
	// Parts are the names between the dots, without quotes. Their letter case matters to Flink.
	Parts []string
}

// Base returns the name without its catalog and database.
func (n Name) Base() string {
	if len(n.Parts) == 0 {
		return ""
	}
	return n.Parts[len(n.Parts)-1]
}

// Key returns a text that is the same for every way to write the name, in a session
// that uses Flink's default catalog and database.
func (n Name) Key() string {
	parts := n.Parts
	if len(parts) == 3 && parts[0] == "default_catalog" {
		parts = parts[1:]
	}
	if len(parts) == 2 && parts[0] == "default_database" {
		parts = parts[1:]
	}
	return strings.Join(parts, "\x00") // a quoted part may hold a dot
}

// name reads a name if one comes next.
func (r *reader) name() (name Name) {
	start := r.peek().start
	for r.peek().isIdentifier() {
		part := r.next()
		name.Parts = append(name.Parts, part.value())
		name.Text = r.sql[start:part.end()]
		if !r.accept(".") {
			break
		}
	}
	return name
}
