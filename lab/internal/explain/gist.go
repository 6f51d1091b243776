package explain

import (
	"regexp"
	"slices"
	"strings"

	"flinklab/lab/internal/sqltext"
)

var (
	// sqlMistake matches the exceptions with which Flink refuses a statement.
	sqlMistake = regexp.MustCompile(
		`org\.apache\.(?:calcite\.[\w.]+|flink\.table\.api\.(?:SqlParser|Validation|Table))Exception: `)
	// beforeMessage matches an exception's class, and the position that Calcite adds.
	beforeMessage = regexp.MustCompile(`^(?:Caused by: )?[\w$]+(?:\.[\w$]+)+: (?:(?:From|At) line [^:]+: )?`)
	afterMessage  = regexp.MustCompile(`^(?:at |\.\.\. \d|Suppressed: |Was expecting|Supported options:)`)
)

// Summarize returns the few most useful lines of a stack trace or log, cleaned and masked as evidence is.
//
// Those are the root cause with its first frames, and the cause before it, which often names the option or value.
// If the log has no exception, they are its last lines. For a mistake in SQL, Summarize returns no frames,
// and leaves out what is already in told, the message that the user has seen.
func Summarize(log, told string) []string {
	const shown, frames = 5, 2
	var lines []string
	var causes []int
	for line := range strings.Lines(sqltext.Mask(log)) {
		line = clean(line)
		if line == "" {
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
	var outer []string
	if len(causes) > 1 {
		outer = []string{lines[causes[len(causes)-2]]}
	}
	if sqlMistake.MatchString(log) {
		return newMessages(outer, lines[last:], clean(told))
	}
	return append(outer, root...)
}

// newMessages returns the messages of the outer cause and the root cause, without the lines that told already has.
func newMessages(outer, root []string, told string) []string {
	const maxMessageLines = 20
	known := func(line string) bool {
		message := strings.TrimSuffix(beforeMessage.ReplaceAllString(line, ""), ellipsis)
		return strings.Contains(told, strings.TrimPrefix(message, "SQL validation failed. ")) ||
			strings.HasPrefix(message, "Failed to execute the operation") // the gateway wraps every error in this
	}
	if end := slices.IndexFunc(root, afterMessage.MatchString); end >= 0 {
		root = root[:end]
	}
	for len(root) > 0 && known(root[0]) {
		root = root[1:]
	}
	lines := append(slices.DeleteFunc(outer, known), root[:min(len(root), maxMessageLines)]...)
	for i, line := range lines {
		lines[i] = beforeMessage.ReplaceAllString(line, "")
	}
	return lines
}
