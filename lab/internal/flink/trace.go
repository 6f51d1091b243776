package flink

import (
	"regexp"
	"strings"
)

// longCause is the length past which no more lines are added to a cause. Lines are
// never cut, because half a secret would escape masking.
const longCause = 160

var (
	javaPackage = regexp.MustCompile(`^(?:[a-z_][\w$]*\.)+([A-Z][\w$]*(?::|$))`)
	// The validator's exception has no position: the one around it does.
	sqlPosition = regexp.MustCompile(`CalciteContextException: (?:From|At) (line \d+, column \d+)`)
)

// RootCause returns the innermost exception of a Java stack trace, on one line
// and without its package. A mistake in SQL comes with its place in the statement.
func RootCause(trace string) string {
	const marker = "\nCaused by: "
	position := sqlPosition.FindStringSubmatch(trace)
	if at := strings.LastIndex(trace, marker); at >= 0 {
		trace = trace[at+len(marker):]
	}
	var cause string
	for line := range strings.Lines(trace) {
		line = strings.TrimSpace(line)
		if len(cause) > longCause || endsMessage(line) {
			break
		}
		cause = strings.TrimSpace(cause + " " + line)
	}
	// Exceptions that crossed the network name their class twice.
	cause = strings.TrimPrefix(cause, "org.apache.flink.util.SerializedThrowable: ")
	if position != nil && !strings.Contains(cause, position[1]) {
		cause = strings.Replace(cause, ": ", ": At "+position[1]+": ", 1)
	}
	return javaPackage.ReplaceAllString(cause, "$1")
}

// endsMessage reports whether a line starts the frames, or one of the long
// lists of alternatives that Flink appends to a message.
func endsMessage(line string) bool {
	for _, start := range []string{"at ", "... ", "Suppressed: ", "Was expecting", "Supported options:"} {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	return false
}
