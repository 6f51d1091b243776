package explain

import (
	"strings"

	"flinklab/lab/internal/sqltext"
)

// Gist returns the few lines of a stack trace or log that say most: the last
// two causes and the first frames of the last, or else the end. The one before
// the last often names the option or value. They are cleaned as evidence is.
func Gist(log string) []string {
	const shown, frames = 5, 2
	var lines []string
	var causes []int
	for line := range strings.Lines(sqltext.Mask(log)) {
		if line = clean(line); line == "" {
			continue
		}
		if strings.Contains(line, "Caused by: ") || len(causes) == 0 && strings.Contains(line, "Exception") {
			causes = append(causes, len(lines))
		}
		lines = append(lines, shorten(line))
	}
	if len(causes) == 0 {
		return lines[max(0, len(lines)-shown):]
	}
	last := causes[len(causes)-1]
	root := lines[last:min(last+1+frames, len(lines))]
	if len(causes) == 1 {
		return root
	}
	return append([]string{lines[causes[len(causes)-2]]}, root...)
}
