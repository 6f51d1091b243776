package explain

import "bytes"

const (
	maxLabel    = 80
	maxPrefixes = 6
)

// prefixLength measures what Compose, kubectl or a CI server put before a
// line, so that a message wrapped across such lines still reads as one.
func prefixLength(line []byte) int {
	total := 0
	for range maxPrefixes {
		length := onePrefixLength(line[total:])
		if length == 0 {
			break
		}
		total += length
		total += countWhile(line[total:], 2, func(c byte) bool { return c == ' ' })
	}
	return total
}

func onePrefixLength(line []byte) int {
	switch {
	case len(line) < 3 || line[0] == ' ' || line[0] == '\t':
		return 0
	case line[0] == 0x1b && line[1] == '[':
		return 1 + colourLength(line[1:])
	case line[0] == '[':
		return bracketLength(line)
	case bytes.HasPrefix(line, []byte("stdout F ")) || bytes.HasPrefix(line, []byte("stderr F ")):
		return len("stdout F ")
	}
	if length := timeLength(line); length > 0 {
		return length
	}
	return serviceLength(line)
}

// bracketLength measures "[pod/flink-0/main] " or "[INFO] ".
func bracketLength(line []byte) int {
	if length := colourLength(line); length > 0 {
		return length
	}
	end := 1 + countWhile(line[1:], maxLabel, func(c byte) bool { return c != ']' && c != '\n' })
	if end == 1 || !bytes.HasPrefix(line[end:], []byte("] ")) {
		return 0
	}
	return end + 1
}

// timeLength measures "01:39:16", "2024-05-01" or "2024-05-01T01:39:16.123Z".
func timeLength(line []byte) int {
	const shortest = len("01:39:16")
	if len(line) < shortest || !isDigit(line[0]) {
		return 0
	}
	isTime := line[2] == ':' && line[5] == ':'
	isDate := line[4] == '-' && line[7] == '-'
	if !isTime && !isDate {
		return 0
	}
	return countWhile(line, maxLabel, func(c byte) bool { return '+' <= c && c <= ':' || c == 'T' || c == 'Z' })
}

// serviceLength measures "jobmanager-1   |".
func serviceLength(line []byte) int {
	end := countWhile(line, maxLabel, func(c byte) bool { return squeezedBytes[c] != 0 || c == '_' || c == '.' })
	end += countWhile(line[end:], maxLabel, func(c byte) bool { return c == ' ' })
	if end == len(line) || line[end] != '|' {
		return 0
	}
	return end + 1
}
