package explain

import "bytes"

// Logs are matched in a squeezed form that keeps only lower-case letters, digits,
// hyphens and square brackets. Wrapping, indentation, quoting and the choice of
// dots or slashes in a class name then make no difference.

// squeezedBytes maps a byte to its squeezed form, or to 0 if it has none.
var squeezedBytes = func() (table [256]byte) {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyz0123456789-[]") {
		table[c] = c
	}
	for c := 'A'; c <= 'Z'; c++ {
		table[c] = byte(c - 'A' + 'a')
	}
	return table
}()

// startsNoise marks the bytes at which noiseLength can find something.
var startsNoise = [256]bool{'\n': true, '\\': true, '[': true, '&': true}

// squeeze writes the squeezed form of raw to out, and stops when out is full.
// It returns how many bytes it wrote and read.
func squeeze(out, raw []byte) (wrote, read int) {
	for read < len(raw) && wrote < len(out) {
		c := raw[read]
		if startsNoise[c] {
			if length := noiseLength(raw[read:]); length > 0 {
				read += length
				continue
			}
		}
		kept := squeezedBytes[c]
		out[wrote] = kept
		wrote += (int(kept) + 0xff) >> 8 // 1 unless kept is 0, with no branch to mispredict
		read++
	}
	return wrote, read
}

// noiseLength measures the line prefix, escape, colour or HTML entity that text starts with.
func noiseLength(text []byte) int {
	switch text[0] {
	case '\n':
		return 1 + prefixLength(text[1:])
	case '\\':
		return escapeLength(text)
	case '[':
		return colourLength(text)
	default:
		return entityLength(text)
	}
}

// escapeLength measures \n, \t, \u0027 and the ways of writing the escape character.
func escapeLength(text []byte) int {
	switch rest := text[1:]; {
	case len(rest) == 0:
		return 0
	case rest[0] == 'n':
		return 2 + prefixLength(rest[1:])
	case rest[0] == 't' || rest[0] == 'r':
		return 2
	case rest[0] == 'u' && countWhile(rest[1:], 4, isHex) == 4:
		return 6
	case bytes.HasPrefix(rest, []byte("033")) || bytes.HasPrefix(rest, []byte("x1b")):
		return 4
	}
	return 0
}

// colourLength measures "[1;31m" or "[K". Pasting often loses the escape character before them.
func colourLength(text []byte) int {
	end := 1 + countWhile(text[1:], 20, func(c byte) bool { return isDigit(c) || c == ';' })
	if end == len(text) || text[end] != 'm' && text[end] != 'K' {
		return 0
	}
	return end + 1
}

func entityLength(text []byte) int {
	end := 1 + countWhile(text[1:], 6, func(c byte) bool { return c == '#' || squeezedBytes[c] != 0 })
	if end == len(text) || text[end] != ';' {
		return 0
	}
	return end + 1
}

// countWhile counts the bytes at the start of text for which wanted is true, up to limit.
func countWhile(text []byte, limit int, wanted func(byte) bool) int {
	n := 0
	for n < len(text) && n < limit && wanted(text[n]) {
		n++
	}
	return n
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isHex(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
