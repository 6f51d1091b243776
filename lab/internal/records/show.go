package records

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxWidth is how many bytes of a record or a field are shown.
const maxWidth = 240

// show writes some parts of a record on one line that is safe for a terminal.
func show(r *Record, shown parts) string {
	if shown == valuePart {
		return showData(r.Value)
	}
	return visible(clip(string(appendEnvelope(nil, r, shown))))
}

// showData adds quotes only to data that would be hard to see without them.
func showData(data []byte) string {
	text := clip(string(data))
	switch {
	case data == nil:
		return "(null)"
	case text == "" || text != strings.TrimSpace(text) || text != visible(text):
		return strconv.Quote(text)
	}
	return text
}

// visible escapes control characters, odd spaces and bytes that are not UTF-8.
func visible(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, width := utf8.DecodeRuneInString(text)
		if unicode.IsPrint(r) && (r != utf8.RuneError || width > 1) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.Quote(text[:width]), `"`))
		}
		text = text[width:]
	}
	return out.String()
}

func clip(text string) string {
	if len(text) <= maxWidth {
		return text
	}
	return fmt.Sprintf("%s... [%d bytes]", text[:runeStart(text, maxWidth)], len(text))
}

// runeStart moves an index back to where its character begins.
func runeStart(text string, index int) int {
	for back := 1; back < utf8.UTFMax && index > 0 && index < len(text) && !utf8.RuneStart(text[index]); back++ {
		index--
	}
	return index
}

func lineOf(r *Record) string {
	if r.line == 0 {
		return ""
	}
	return fmt.Sprint("line ", r.line)
}

func placeOf(r *Record) string {
	if r.Partition == AnyPartition {
		return ""
	}
	return fmt.Sprintf("partition %d, offset %d", r.Partition, r.Offset)
}

func times(count int) string {
	if count == 1 {
		return ""
	}
	return plural(count, "time")
}

func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

// Amount returns "1 record" or "2 records".
func Amount(count int) string { return plural(count, "record") }
