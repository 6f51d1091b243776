package records

import (
	"bytes"
	"encoding/json"
	"iter"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// jsonOptions accept what encoding/json accepts. A record may repeat a name, or have text that is not UTF-8.
var jsonOptions = []jsontext.Options{
	jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), jsontext.PreserveRawStrings(true),
}

// jsonReader is a decoder that can be used again for other data. It neither copies nor changes the data.
type jsonReader struct {
	jsontext.Decoder
	input bytes.Buffer
}

// jsonReaders saves an allocation for each record.
var jsonReaders = sync.Pool{New: func() any { return new(jsonReader) }}

func openJSON(data []byte) *jsonReader {
	r := jsonReaders.Get().(*jsonReader)
	r.input = *bytes.NewBuffer(data)
	r.Reset(&r.input, jsonOptions...)
	return r
}

func (r *jsonReader) close() { jsonReaders.Put(r) }

func validJSON(data []byte) bool { return jsontext.Value(data).IsValid(jsonOptions...) }

// compactJSON returns a copy of value without the white space between its tokens.
func compactJSON(value []byte) ([]byte, error) {
	return jsontext.AppendFormat(nil, value, jsonOptions...)
}

// looksLikeJSON tells whether data begins as an object or an array does.
func looksLikeJSON(data []byte) bool {
	data = skipSeparators(data)
	return len(data) > 0 && (data[0] == '{' || data[0] == '[')
}

// skipSeparators drops white space, commas and colons from the start of data.
func skipSeparators(data []byte) []byte {
	for len(data) > 0 && (data[0] <= ' ' || data[0] == ',' || data[0] == ':') {
		data = data[1:]
	}
	return data
}

// elements yields the values of an array, or each name of an object and then its value. The JSON must be valid.
func elements(container []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		r := openJSON(container)
		defer r.close()
		_, _ = r.ReadToken() // the opening bracket
		for r.PeekKind() != '}' && r.PeekKind() != ']' {
			element, err := r.ReadValue()
			if err != nil {
				return
			}
			// The decoder's own slice is only promised to last until the next read.
			end := int(r.InputOffset())
			if !yield(container[end-len(element) : end]) {
				return
			}
		}
	}
}

// members yields the names and values of an object. The JSON must be valid.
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

func unquote(literal []byte) string {
	if bytes.IndexByte(literal, '\\') < 0 {
		return string(literal[1 : len(literal)-1])
	}
	var text string
	_ = json.Unmarshal(literal, &text) // it is valid
	return text
}
