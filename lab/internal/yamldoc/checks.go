package yamldoc

import (
	"slices"
	"strings"

	"flinklab/lab/internal/problem"
)

// formatVersion is the one version of the file formats.
const formatVersion = 1

// CheckVersion checks the number of a file's format, and fills it in if it is missing.
func (d *Document) CheckVersion(version *int) {
	if *version != formatVersion && (*version != 0 || d.Given(version)) {
		d.Report(version, problem.Input("this lab reads files of version %d, not %d", formatVersion, *version).
			Try("Write `version: %d`, or upgrade lab. Flink's and Kafka's versions go under flink and kafka.",
				formatVersion))
	}
	*version = formatVersion
}

// Count defaults a number and keeps it within its limit, so that later checks can rely on it.
func (d *Document) Count(target *int, what string, usual, most int) {
	if *target == 0 && !d.Given(target) {
		*target = usual
	}
	if *target < 1 || *target > most {
		d.Report(target, problem.Input("%s must be from 1 to %d, not %d", what, most, *target))
		*target = usual
	}
}

// Pick gives a name its known spelling, or reports that it has none.
func (d *Document) Pick(target *string, what string, known []string) {
	name, err := Choose(what, *target, known)
	d.Report(target, err)
	if err == nil {
		*target = name
	}
}

// Choose returns the known spelling of name, whatever its letter case.
func Choose(what, name string, known []string) (string, error) {
	trimmed := strings.TrimSpace(name)
	i := slices.IndexFunc(known, func(candidate string) bool { return strings.EqualFold(candidate, trimmed) })
	if i < 0 {
		return "", problem.Unknown(what, Clip(name), known)
	}
	return known[i], nil
}

// Clip shortens text that is repeated in a message.
func Clip(text string) string {
	const most = 80
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "..."
	}
	return text
}
