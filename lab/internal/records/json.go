package records

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	// maxDepth bounds the work on nested JSON. What lies deeper is compared as text.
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

// span is where a member of an object stands. Its name ends at colon.
type span struct{ from, colon, to int }

func (f *jsonForm) normalize(out, data []byte) ([]byte, bool) {
	if !json.Valid(data) {
		return out, false
	}
	return f.value(out, bytes.TrimSpace(data), 0), true
}

func (f *jsonForm) value(out, value []byte, depth int) []byte {
	switch first := value[0]; {
	case first == '"':
		return normalString(out, value)
	case first == '-' || '0' <= first && first <= '9':
		return normalNumber(out, value)
	case first == '{' && depth < maxDepth:
		return f.object(out, value, depth)
	case first == '[' && depth < maxDepth:
		out = append(out, '[')
		for element := range elements(value) {
			out = append(f.value(out, element, depth+1), ',')
		}
		return append(bytes.TrimSuffix(out, []byte{','}), ']')
	}
	return append(out, value...)
}

func (f *jsonForm) object(out, object []byte, depth int) []byte {
	start, outer, parent := len(out), len(f.members), len(f.path)
	var name []byte
	for element := range elements(object) {
		if name == nil {
			name = element
			continue
		}
		if f.enter(name) {
			from := len(out) - start
			out = normalString(out, name)
			colon := len(out) - start
			out = f.value(append(out, ':'), element, depth+1)
			f.members = append(f.members, span{from, colon, len(out) - start})
		}
		name, f.path = nil, f.path[:parent]
	}
	f.scratch = append(f.scratch[:0], out[start:]...)
	own := f.members[outer:]
	// Members of one name keep their order, as a reader takes the last of them.
	slices.SortFunc(own, func(a, b span) int {
		return cmp.Or(bytes.Compare(f.scratch[a.from:a.colon], f.scratch[b.from:b.colon]), a.from-b.from)
	})
	out = append(out[:start], '{')
	for _, member := range own {
		out = append(append(out, f.scratch[member.from:member.to]...), ',')
	}
	f.members = f.members[:outer]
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

// isPlain is the quick way out for a number that is already as normalNumber would write it.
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
