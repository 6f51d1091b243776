package records

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// maxDepth limits the work on nested JSON. Deeper values are compared as text.
	maxDepth = 64
	// maxPadding is how many zeros a number is written out with before it gets an exponent.
	maxPadding = 40
)

// jsonForm rewrites JSON so that texts with the same meaning have the same bytes.
type jsonForm struct {
	// ignored holds paths such as "order.time". An array adds nothing to a path.
	ignored []string
	path    []byte
	members []span
	scratch []byte
}

// span is the position of an object's member in the output. Its name ends at colon.
type span struct{ from, colon, to int }

func (f *jsonForm) normalize(out, data []byte) ([]byte, bool) {
	in := openJSON(data)
	defer in.close()
	normal, err := f.value(out, in, 0)
	if err != nil {
		f.path, f.members = f.path[:0], f.members[:0]
		return out, false
	}
	if rest := data[in.InputOffset():]; len(rest) > 0 && len(bytes.TrimLeft(rest, " \t\r\n")) > 0 {
		return out, false
	}
	return normal, true
}

// value reads the next value from in, and appends its normal form.
func (f *jsonForm) value(out []byte, in *jsonReader, depth int) ([]byte, error) {
	kind := in.PeekKind()
	switch {
	case kind == '{' && depth < maxDepth:
		return f.object(out, in, depth)
	case kind == '[' && depth < maxDepth:
		return f.array(out, in, depth)
	}
	literal, err := in.ReadValue()
	switch {
	case err != nil:
		return nil, err
	case kind == '"':
		return normalString(out, literal), nil
	case kind == '0':
		return normalNumber(out, literal), nil
	}
	return append(out, literal...), nil
}

func (f *jsonForm) array(out []byte, in *jsonReader, depth int) ([]byte, error) {
	_, err := in.ReadToken()
	if err != nil {
		return nil, err
	}
	out = append(out, '[')
	for in.PeekKind() != ']' {
		out, err = f.value(out, in, depth+1)
		if err != nil {
			return nil, err
		}
		out = append(out, ',')
	}
	_, err = in.ReadToken()
	return append(bytes.TrimSuffix(out, []byte{','}), ']'), err
}

func (f *jsonForm) object(out []byte, in *jsonReader, depth int) ([]byte, error) {
	if _, err := in.ReadToken(); err != nil {
		return nil, err
	}
	start, outer, parent := len(out), len(f.members), len(f.path)
	for in.PeekKind() != '}' {
		name, err := in.ReadValue()
		if err != nil {
			return nil, err
		}
		if f.enter(name) {
			from := len(out) - start
			out = normalString(out, name)
			colon := len(out) - start
			out, err = f.value(append(out, ':'), in, depth+1)
			f.members = append(f.members, span{from, colon, len(out) - start})
		} else {
			_, err = in.ReadValue()
		}
		if err != nil {
			return nil, err
		}
		f.path = f.path[:parent]
	}
	_, err := in.ReadToken()
	out = f.sortMembers(out, start, f.members[outer:])
	f.members = f.members[:outer]
	return out, err
}

// sortMembers replaces the members in out[start:] with an object that has them in the order of their names.
func (f *jsonForm) sortMembers(out []byte, start int, members []span) []byte {
	f.scratch = append(f.scratch[:0], out[start:]...)
	// Members with the same name keep their order, because a reader takes the last of them.
	slices.SortFunc(members, func(a, b span) int {
		return cmp.Or(bytes.Compare(f.scratch[a.from:a.colon], f.scratch[b.from:b.colon]), a.from-b.from)
	})
	out = append(out[:start], '{')
	for _, member := range members {
		out = append(append(out, f.scratch[member.from:member.to]...), ',')
	}
	return append(bytes.TrimSuffix(out, []byte{','}), '}')
}

// enter adds a member's name to the path, and tells whether that member is compared.
func (f *jsonForm) enter(name []byte) bool {
	if len(f.ignored) == 0 {
		return true
	}
	f.path = append(append(f.path, '.'), unquote(name)...)
	return !slices.ContainsFunc(f.ignored, func(path string) bool { return path == string(f.path[1:]) })
}

// normalString writes a string with as few escapes as JSON allows.
func normalString(out, literal []byte) []byte {
	for {
		at := bytes.IndexByte(literal, '\\')
		if at < 0 {
			return append(out, literal...)
		}
		out = append(out, literal[:at]...)
		r, length := unescape(literal[at:])
		switch {
		case utf16.IsSurrogate(r): // half a pair, which UTF-8 cannot hold
			out = append(out, bytes.ToLower(literal[at:at+length])...)
		case r < utf8.RuneSelf:
			out = appendEscaped(out, byte(r))
		default:
			out = utf8.AppendRune(out, r)
		}
		literal = literal[at+length:]
	}
}

func unescape(escape []byte) (r rune, length int) {
	if escape[1] != 'u' {
		return rune("\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, escape[1])]), 2
	}
	r = hexRune(escape[2:6])
	if utf16.IsSurrogate(r) && bytes.HasPrefix(escape[6:], []byte(`\u`)) {
		if pair := utf16.DecodeRune(r, hexRune(escape[8:12])); pair != utf8.RuneError {
			return pair, 12
		}
	}
	return r, 6
}

func hexRune(digits []byte) rune {
	value, _ := strconv.ParseUint(string(digits), 16, 16)
	return rune(value)
}

// normalNumber works on digits, never on floats: 100, 100.00 and 1E+2 are one
// number, while 9007199254740993 and 9007199254740992 are two.
func normalNumber(out, number []byte) []byte {
	if isPlain(number) {
		return append(out, number...)
	}
	unsigned, negative := strings.CutPrefix(strings.ToLower(string(number)), "-")
	mantissa, power, hasPower := strings.Cut(unsigned, "e")
	exponent, err := strconv.ParseInt(power, 10, 32)
	if hasPower && err != nil {
		return append(out, number...)
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	padded := strings.TrimLeft(whole+fraction, "0")
	digits := strings.TrimRight(padded, "0")
	if digits == "" {
		return append(out, '0')
	}
	if negative {
		out = append(out, '-')
	}
	return appendDecimal(out, digits, exponent+int64(len(padded)-len(digits)-len(fraction)))
}

// isPlain tells whether a number is already in its normal form, as most are.
func isPlain(number []byte) bool {
	if len(number) > maxPadding || string(number) == "-0" {
		return false
	}
	for _, b := range number {
		if b > '9' || b == '.' && number[len(number)-1] == '0' {
			return false
		}
	}
	return true
}

// appendDecimal writes digits times ten to the exponent.
func appendDecimal(out []byte, digits string, exponent int64) []byte {
	point := int64(len(digits)) + exponent
	switch {
	case exponent > maxPadding || point < -maxPadding:
		return strconv.AppendInt(append(append(out, digits...), 'e'), exponent, 10)
	case exponent >= 0:
		return append(append(out, digits...), strings.Repeat("0", int(exponent))...)
	case point > 0:
		return append(append(append(out, digits[:point]...), '.'), digits[point:]...)
	}
	return append(append(out, "0."+strings.Repeat("0", int(-point))...), digits...)
}

func (f *jsonForm) fields(normal []byte) []field {
	return flatten(nil, "", normal, 0)
}

func flatten(fields []field, path string, value []byte, depth int) []field {
	switch {
	case len(fields) >= maxFields:
	case value[0] == '{' && len(value) > 2 && depth < maxDepth:
		for name, member := range members(value) {
			fields = flatten(fields, strings.TrimPrefix(path+"."+clip(name), "."), member, depth+1)
		}
	case value[0] == '[' && len(value) > 2 && depth < maxDepth:
		index := 0
		for element := range elements(value) {
			fields = flatten(fields, path+"["+strconv.Itoa(index)+"]", element, depth+1)
			index++
		}
	default:
		fields = append(fields, field{name: path, value: string(value)})
	}
	return fields
}
