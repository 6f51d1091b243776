package records

import (
	"bytes"
	"encoding/json"
	"iter"
)

// The functions here walk JSON that json.Valid has accepted, and so check nothing.
// Decoding into maps would be several times slower, and lose repeated names.

// looksLikeJSON tells whether data begins as an object or an array does.
func looksLikeJSON(data []byte) bool {
	data = skipFiller(data)
	return len(data) > 0 && (data[0] == '{' || data[0] == '[')
}

// elements yields the values of an array, or the names and values of an object in turn.
func elements(container []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := skipFiller(container[1:]); rest[0] != '}' && rest[0] != ']'; {
			length := valueLength(rest)
			if !yield(rest[:length]) {
				return
			}
			rest = skipFiller(rest[length:])
		}
	}
}

// members yields the names and values of an object.
func members(object []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		var name []byte
		for element := range elements(object) {
			if name == nil {
				name = element
				continue
			}
			if !yield(unquote(name), element) {
				return
			}
			name = nil
		}
	}
}

func skipFiller(data []byte) []byte {
	for len(data) > 0 && isFiller(data[0]) {
		data = data[1:]
	}
	return data
}

func isFiller(b byte) bool { return b <= ' ' || b == ',' || b == ':' }

// valueLength measures the value that data begins with.
func valueLength(data []byte) int {
	switch data[0] {
	case '"':
		return stringLength(data)
	case '{', '[':
		return containerLength(data)
	}
	length := 1
	for length < len(data) && !isFiller(data[length]) && data[length] != '}' && data[length] != ']' {
		length++
	}
	return length
}

func stringLength(data []byte) int {
	i := 1
	for ; data[i] != '"'; i++ {
		if data[i] == '\\' {
			i++
		}
	}
	return i + 1
}

func containerLength(data []byte) int {
	for i, depth := 0, 0; ; i++ {
		switch data[i] {
		case '"':
			i += stringLength(data[i:]) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
}

func unquote(literal []byte) string {
	if bytes.IndexByte(literal, '\\') < 0 {
		return string(literal[1 : len(literal)-1])
	}
	var text string
	_ = json.Unmarshal(literal, &text) // it is valid
	return text
}
