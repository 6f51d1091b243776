package flink

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"flinklab/lab/internal/problem"
)

const (
	timeLayout      = "15:04:05.999999999"
	timestampLayout = "2006-01-02T" + timeLayout
)

var (
	// tooFine finds digits below a nanosecond, which Go would drop.
	tooFine = regexp.MustCompile(`[.,]\d{9}0*[1-9]`)
	// Flink prints intervals as +1-02 (years and months) and as +1 02:03:04.500 (days and a time).
	monthsText   = regexp.MustCompile(`^([+-]?)(\d{1,9})-(\d\d?)$`)
	durationText = regexp.MustCompile(`^([+-]?)(\d{1,9}) (\d\d):(\d\d):(\d\d)(?:\.(\d{1,3})0*)?$`)
)

// time reads a TIME, TIMESTAMP or TIMESTAMP_LTZ, with a space or a T after its date.
func (n *normalizer) time(kind, text string) (normal string, ok bool) {
	if tooFine.MatchString(text) {
		return "", false
	}
	iso := strings.Replace(text, " ", "T", 1)
	clock, err := time.Parse(timestampLayout, iso)
	switch {
	case kind == typeTimestamp:
		return clock.Format(timestampLayout), err == nil
	case kind == typeTime:
		if err != nil || !n.fromFlink { // a TIME from Flink has been cast to a timestamp
			clock, err = time.Parse(timeLayout, text)
		}
		return clock.Format(timeLayout), err == nil
	case err == nil:
		return n.instantAt(clock, text)
	}
	for _, offset := range []string{"Z07:00", "Z0700", "Z07", " Z07:00"} {
		if instant, err := time.Parse(timestampLayout+offset, iso); err == nil {
			return instant.UTC().Format(time.RFC3339Nano), true
		}
	}
	return "", false
}

// instantAt returns the instant at which the clocks of the session's zone show a time.
func (n *normalizer) instantAt(clock time.Time, text string) (normal string, ok bool) {
	if n.zone == nil {
		n.ambiguity = problem.Input("%s has no offset, and lab does not know the session's time zone", text).
			Try("Add the offset, as in 2024-05-01 12:00:00+02:00.")
		return "", false
	}
	// When daylight saving time starts or ends, a local time may stand for no instant, or for two.
	var instants []time.Time
	for _, days := range []int{-1, 0, 1} {
		_, offset := clock.AddDate(0, 0, days).In(n.zone).Zone()
		instant := clock.Add(-time.Duration(offset) * time.Second).In(n.zone)
		_, actualOffset := instant.Zone()
		if actualOffset == offset && !slices.ContainsFunc(instants, instant.Equal) {
			instants = append(instants, instant)
		}
	}
	if len(instants) > 1 {
		n.ambiguity = problem.Input("%s comes twice in %s, where the clocks go back", text, n.zone).
			Try("Write %s or %s.", instants[0].Format(time.RFC3339Nano), instants[1].Format(time.RFC3339Nano))
	}
	if len(instants) != 1 {
		return "", false
	}
	return instants[0].UTC().Format(time.RFC3339Nano), true
}

// parseInterval returns months or milliseconds, as the gateway does.
func parseInterval(kind, text string) (amount int64, ok bool) {
	pattern, units := monthsText, []int64{12, 1}
	if kind == typeDuration {
		pattern, units = durationText, []int64{86_400_000, 3_600_000, 60_000, 1000, 1}
	}
	match := pattern.FindStringSubmatch(text)
	if match == nil {
		return 0, false
	}
	if kind == typeDuration {
		match[6] = (match[6] + "000")[:3]
	}
	for i, unit := range units {
		count, _ := strconv.ParseInt(match[i+2], 10, 64)
		amount += count * unit
	}
	if match[1] == "-" {
		amount = -amount
	}
	return amount, true
}
