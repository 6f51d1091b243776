package records

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"flinklab/lab/internal/problem"
)

// placeholderKind is one kind of placeholder.
type placeholderKind struct {
	example string
	// make builds the placeholder from its arguments, or returns nil if they are wrong.
	make func(args []string, d random) piece
}

func placeholderKinds() map[string]placeholderKind {
	return map[string]placeholderKind{
		"n":       {"${n} or ${n % 10}", numberPiece},
		"int":     {"${int 1 100}", integerPiece},
		"decimal": {"${decimal 0.00 99.99}, with as many places in both", decimalPiece},
		"pick":    {"${pick red green blue}", pickPiece},
		"cycle":   {"${cycle red green blue}", cyclePiece},
		"text":    {"${text 8}", textPiece},
		"uuid":    {"${uuid}", uuidPiece},
		"time":    {"${time 2024-05-01T12:00:00 1s}", timePiece},
	}
}

// placeholder compiles the text between ${ and }. A last word such as #b only changes its random numbers.
func placeholder(inside string, seed int) (piece, error) {
	words := strings.Fields(inside)
	if modulus, found := strings.CutPrefix(inside, "n%"); found {
		words = []string{"n", "%", modulus}
	}
	name, args := "", words
	if len(words) > 0 {
		name, args = words[0], words[1:]
	}
	known := placeholderKinds()
	kind, found := known[strings.ToLower(name)]
	if !found {
		return nil, problem.Unknown("placeholder", clip(name), slices.Sorted(maps.Keys(known)))
	}
	if last := len(args) - 1; last >= 0 && strings.HasPrefix(args[last], "#") {
		args = args[:last]
	}
	words[0] = strings.ToLower(name)
	if made := kind.make(args, newRandom(words, seed)); made != nil {
		return made, nil
	}
	return nil, problem.Input("cannot read ${%s}", clip(inside)).Try("Write it like %s.", kind.example)
}

func numberPiece(args []string, _ random) piece {
	if len(args) == 0 {
		return func(out []byte, n int64) []byte { return strconv.AppendInt(out, n, 10) }
	}
	divisor, found := strings.CutPrefix(strings.Join(args, " "), "%")
	modulus, err := strconv.ParseInt(strings.TrimSpace(divisor), 10, 64)
	if !found || err != nil || modulus < 1 {
		return nil
	}
	return func(out []byte, n int64) []byte { return strconv.AppendInt(out, n%modulus, 10) }
}

// between returns a function that picks a random number from the range in args, both ends included.
func between(args []string, d random) func(n int64) int64 {
	if len(args) != 2 {
		return nil
	}
	low, lowErr := strconv.ParseInt(args[0], 10, 64)
	high, highErr := strconv.ParseInt(args[1], 10, 64)
	if lowErr != nil || highErr != nil || low > high {
		return nil
	}
	return func(n int64) int64 { return low + int64(d.below(n, uint64(high-low)+1)) }
}

func integerPiece(args []string, d random) piece {
	draw := between(args, d)
	if draw == nil {
		return nil
	}
	return func(out []byte, n int64) []byte { return strconv.AppendInt(out, draw(n), 10) }
}

func decimalPiece(args []string, d random) piece {
	var scaled []string
	places := 0
	for i, arg := range args {
		whole, fraction, _ := strings.Cut(arg, ".")
		if fraction == "" || i > 0 && len(fraction) != places {
			return nil
		}
		scaled, places = append(scaled, whole+fraction), len(fraction)
	}
	draw := between(scaled, d)
	if draw == nil {
		return nil
	}
	return func(out []byte, n int64) []byte {
		digits, negative := strings.CutPrefix(strconv.FormatInt(draw(n), 10), "-")
		if negative {
			out = append(out, '-')
		}
		digits = strings.Repeat("0", max(places+1-len(digits), 0)) + digits
		point := len(digits) - places
		return append(append(append(out, digits[:point]...), '.'), digits[point:]...)
	}
}

func pickPiece(choices []string, d random) piece {
	if len(choices) == 0 {
		return nil
	}
	return func(out []byte, n int64) []byte { return append(out, choices[d.below(n, uint64(len(choices)))]...) }
}

func cyclePiece(choices []string, _ random) piece {
	if len(choices) == 0 {
		return nil
	}
	return func(out []byte, n int64) []byte { return append(out, choices[n%int64(len(choices))]...) }
}

func textPiece(args []string, d random) piece {
	length, err := strconv.Atoi(strings.Join(args, " "))
	if err != nil || length < 0 || length > maxSize {
		return nil
	}
	return func(out []byte, n int64) []byte {
		source := d(n)
		for range length {
			out = append(out, 'a'+byte(source.Uint64()%26))
		}
		return out
	}
}

func uuidPiece(args []string, d random) piece {
	if len(args) > 0 {
		return nil
	}
	return func(out []byte, n int64) []byte {
		source := d(n)
		a, b := source.Uint64(), source.Uint64()
		return fmt.Appendf(out, "%08x-%04x-4%03x-%04x-%012x", a>>32, a>>16&0xffff, a&0xfff, b>>50|0x8000, b&(1<<48-1))
	}
}

// timePiece writes the start plus n steps, in the form that the start is written in.
func timePiece(args []string, _ random) piece {
	if len(args) < 2 {
		return nil
	}
	last := len(args) - 1
	start, layout, ok := parseTime(strings.Join(args[:last], " "))
	step, err := time.ParseDuration(args[last])
	if !ok || err != nil || step%time.Millisecond != 0 {
		return nil
	}
	_, offset := start.Zone()
	zone := time.FixedZone("", offset) // never the machine's own, which has daylight saving
	return func(out []byte, n int64) []byte {
		return time.UnixMilli(start.UnixMilli()+n*step.Milliseconds()).In(zone).AppendFormat(out, layout)
	}
}
