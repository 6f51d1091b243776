package records

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"
)

// appendEnvelope writes some parts of a record so that parseEnvelope gives back the same bytes.
func appendEnvelope(out []byte, r *Record, wanted parts) []byte {
	out = append(out, '{')
	if wanted.has(keyPart) {
		out = appendDataField(out, "key", r.Key)
	}
	if wanted.has(valuePart) {
		out = appendDataField(out, "value", r.Value)
	}
	if wanted.has(headersPart) {
		out = appendHeaders(out, r.Headers)
	}
	if wanted.has(timestampPart) && !r.Timestamp.IsZero() {
		out = strconv.AppendInt(appendName(out, "timestamp"), r.Timestamp.UnixMilli(), 10)
	}
	if wanted.has(partitionPart) && r.Partition != AnyPartition {
		out = strconv.AppendInt(appendName(out, "partition"), int64(r.Partition), 10)
	}
	if wanted.has(offsetPart) {
		out = strconv.AppendInt(appendName(out, "offset"), r.Offset, 10)
	}
	return append(out, '}')
}

// appendName starts a new member in the unfinished object at the end of out.
func appendName(out []byte, name string) []byte {
	if out[len(out)-1] != '{' {
		out = append(out, ',')
	}
	return append(appendString(out, []byte(name)), ':')
}

func appendDataField(out []byte, name string, data []byte) []byte {
	binary := !utf8.Valid(data)
	if binary {
		name += inBase64
	}
	return appendData(appendName(out, name), data, binary)
}

func appendHeaders(out []byte, headers []Header) []byte {
	name := "headers"
	binary := slices.ContainsFunc(headers, func(h Header) bool { return !utf8.Valid(h.Value) })
	if binary {
		name += inBase64
	}
	out = append(appendName(out, name), '{')
	for _, header := range headers {
		out = appendData(appendName(out, header.Name), header.Value, binary)
	}
	return append(out, '}')
}

func appendData(out, data []byte, binary bool) []byte {
	switch {
	case data == nil:
		return append(out, "null"...)
	case binary:
		return append(base64.StdEncoding.AppendEncode(append(out, '"'), data), '"')
	case looksLikeJSON(data) && bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) < embeddedBrackets:
		// JSON is embedded without quotes, but only if it is compact: reading it back removes white space.
		compact := bytes.NewBuffer(out)
		if json.Compact(compact, data) == nil && compact.Len() == len(out)+len(data) {
			return compact.Bytes()
		}
	}
	return appendString(out, data)
}

// embeddedBrackets keeps an envelope within the depth that JSON parsers accept.
const embeddedBrackets = 1000

func appendString(out, text []byte) []byte {
	out = append(out, '"')
	for _, b := range text {
		out = appendEscaped(out, b)
	}
	return append(out, '"')
}

// appendEscaped writes one byte of a JSON string, escaping only what JSON demands.
func appendEscaped(out []byte, b byte) []byte {
	switch {
	case b == '"' || b == '\\':
		return append(out, '\\', b)
	case b >= ' ':
		return append(out, b)
	case b == '\n':
		return append(out, `\n`...)
	case b == '\r':
		return append(out, `\r`...)
	case b == '\t':
		return append(out, `\t`...)
	}
	return fmt.Appendf(out, `\u%04x`, b)
}

// AppendKeyAndValue appends a line with an envelope of only those two parts.
func AppendKeyAndValue(out []byte, record *Record) []byte {
	return append(appendEnvelope(out, record, keyPart|valuePart), '\n')
}
