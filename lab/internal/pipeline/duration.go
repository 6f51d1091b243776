package pipeline

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

var flinkDuration = regexp.MustCompile(`^(\d+)\s*([a-z]*)$`)

// parseDuration reads a duration as Flink writes it, and returns 0 for anything else. A bare number is milliseconds.
func parseDuration(text string) time.Duration {
	m := flinkDuration.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if m == nil {
		return 0
	}
	number, _ := strconv.ParseInt(m[1], 10, 64)
	unit := time.Millisecond
	switch name := m[2]; {
	case name == "" || name == "ms" || strings.HasPrefix(name, "milli"):
	case name[0] == 's':
		unit = time.Second
	case name == "m" || strings.HasPrefix(name, "min"):
		unit = time.Minute
	case name[0] == 'h':
		unit = time.Hour
	case name[0] == 'd':
		unit = 24 * time.Hour
	default:
		return 0
	}
	return time.Duration(number) * unit
}
