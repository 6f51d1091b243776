package records

import (
	"bytes"
	"slices"
	"strings"

	"flinklab/lab/internal/quote"
	"flinklab/lab/internal/sqltext"
)

// difference is a field in which two records differ, with its whole values.
type difference struct {
	name, want, got string
	// label is the field's own name, as the record has it: without the path to it.
	label string
}

func (d difference) String() string { return describe(d.name, d.want, d.got) }

// Masked is String with the secrets hidden. It masks a field's values before it shortens them,
// because the mask might not recognise a shortened secret.
func (d Diff) Masked(mask func(string) string) string {
	lines := make([]string, len(d.Lines))
	for i, line := range d.Lines {
		if detail, found := d.details[i]; found {
			lines[i] = diffLine(" ", "", detail.masked(mask))
		} else {
			lines[i] = mask(line)
		}
	}
	return strings.Join(lines, "\n")
}

func (d difference) masked(mask func(string) string) string {
	path := strings.FieldsFunc(d.name, func(r rune) bool { return strings.ContainsRune(" .[", r) })
	secret := slices.ContainsFunc(path, sqltext.IsSecretName) || sqltext.IsSecretName(d.label)
	// A text that the mask would hide in the record's own line is hidden here too.
	member := "{" + quote.JSON(d.label) + `:"k=v"}`
	secretText := mask(member) != member
	hide := func(value string) string {
		switch {
		case value == absent || value == "null":
			return value
		case secret || secretText && strings.HasPrefix(value, `"`):
			return sqltext.Masked
		}
		return mask(value)
	}
	d.name, d.want, d.got = mask(d.name), hide(d.want), hide(d.got)
	if d.want == d.got {
		return d.String() + "  (the hidden parts differ)"
	}
	return d.String()
}

// labelOf returns the last name in a field's path. That name may have dots of its own.
func labelOf(path string, values ...[]byte) string {
	if header, found := strings.CutPrefix(path, "header "); found {
		return header
	}
	for {
		inRecord := func(value []byte) bool { return bytes.Contains(value, []byte(`"`+path+`"`)) }
		_, rest, dotted := strings.Cut(path, ".")
		if !dotted || slices.ContainsFunc(values, inRecord) {
			return path
		}
		path = rest
	}
}
