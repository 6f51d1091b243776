package records

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"flinklab/lab/internal/problem"
)

// inBase64 ends the name of an envelope's field that holds binary data.
const inBase64 = "Base64"

const envelopeExample = `An envelope looks like {"key": "k", "value": {"id": 1}, "headers": {"source": "web"}}.`

func parseEnvelope(line []byte, record *Record) error {
	line = bytes.TrimSpace(line)
	if !validJSON(line) {
		syntaxErr := json.Unmarshal(line, new(json.RawMessage))
		return problem.Input("the envelope is not JSON: %w", syntaxErr).Try(envelopeExample)
	}
	if line[0] != '{' {
		return problem.Input("the envelope is not a JSON object").Try(envelopeExample)
	}
	for name, value := range members(line) {
		part, err := record.set(name, value)
		if err != nil {
			return err
		}
		if record.given.has(part) {
			return problem.Input("the envelope has its %s twice", strings.TrimSuffix(name, inBase64))
		}
		record.given |= part
	}
	if record.given == 0 {
		return problem.Input("the envelope is empty").Try(envelopeExample)
	}
	return nil
}

// set fills in one field of an envelope, and returns which part that was.
func (r *Record) set(name string, value []byte) (part parts, err error) {
	binary := strings.HasSuffix(name, inBase64)
	switch name {
	case "key", "key" + inBase64:
		part = keyPart
		if looksLikeJSON(value) {
			part |= keyAsJSON
		}
		r.Key, err = parseData(value, binary)
	case "value", "value" + inBase64:
		part = valuePart
		r.Value, err = parseData(value, binary)
	case "headers", "headers" + inBase64:
		part = headersPart
		r.Headers, err = parseHeaders(value, binary)
	case "timestamp":
		part = timestampPart
		r.Timestamp, err = parseTimestamp(value)
	case "partition":
		var partition int64
		partition, err = parseCount(value, math.MaxInt32)
		part, r.Partition = partitionPart, int(partition)
	case "offset":
		part = offsetPart
		r.Offset, err = parseCount(value, math.MaxInt64)
	default:
		return 0, problem.Unknown("envelope field", clip(name), []string{"key", "value", "headers", "timestamp",
			"partition", "offset", "key" + inBase64, "value" + inBase64, "headers" + inBase64})
	}
	if err != nil {
		return 0, problem.Input("the envelope's %s: %w", name, err)
	}
	return part, nil
}

// parseData returns nil for null, the text of a string, and any other JSON as compact JSON.
func parseData(value []byte, binary bool) ([]byte, error) {
	switch {
	case string(value) == "null":
		return nil, nil
	case binary:
		data := []byte{}
		err := json.Unmarshal(value, &data)
		if err != nil || value[0] != '"' {
			return nil, fmt.Errorf("%s is not a string in base64", clip(string(value)))
		}
		return data, nil
	case value[0] == '"':
		return []byte(unquote(value)), nil
	}
	return compactJSON(value)
}

func parseHeaders(object []byte, binary bool) (headers []Header, err error) {
	if object[0] != '{' {
		return nil, fmt.Errorf(`%s is not an object such as {"source": "web"}`, clip(string(object)))
	}
	for name, value := range members(object) {
		data, err := parseData(value, binary)
		if err != nil {
			return nil, err
		}
		headers = append(headers, Header{Name: name, Value: data})
	}
	return headers, nil
}

func parseTimestamp(value []byte) (time.Time, error) {
	if millis, err := parseCount(value, math.MaxInt64); err == nil {
		return time.UnixMilli(millis), nil
	}
	if value[0] == '"' {
		if instant, _, ok := parseTime(unquote(value)); ok && instant.UnixMilli() >= 0 {
			return instant, nil
		}
	}
	const example = `"2024-05-01T12:00:00Z"`
	shown := clip(string(value))
	return time.Time{}, fmt.Errorf("%s is neither milliseconds since 1970 nor a later time such as %s", shown, example)
}

// parseTime reads RFC 3339. A time without a zone is UTC. The layout formats other times in the same way as text.
func parseTime(text string) (instant time.Time, layout string, ok bool) {
	for _, zone := range []string{"Z07:00", "Z0700", ""} {
		for _, between := range []string{"T", " "} {
			layout = time.DateOnly + between + time.TimeOnly
			if instant, err := time.Parse(layout+zone, text); err == nil {
				if strings.Contains(text, ".") {
					layout += ".000"
				}
				return instant, layout + zone, true
			}
		}
	}
	return time.Time{}, "", false
}

func parseCount(value []byte, limit int64) (int64, error) {
	digits := bytes.Trim(value, `"`)
	if json.Valid(digits) && '0' <= digits[0] && digits[0] <= '9' {
		digits = normalNumber(nil, bytes.TrimSpace(digits)) // tools write 1.0 and 1.7e12
	}
	count, err := strconv.ParseInt(string(digits), 10, 64)
	if err != nil || count < 0 || count > limit {
		return 0, fmt.Errorf("%s is not a whole number from 0 to %d", clip(string(value)), limit)
	}
	return count, nil
}
