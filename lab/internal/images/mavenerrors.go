package images

import (
	"errors"
	"regexp"
	"strings"

	"flinklab/lab/internal/problem"
)

var errUnavailable = errors.New("cannot download")

// mavenFailure turns Maven's output into an error that a user can act on.
func mavenFailure(output string) error {
	output = hideLogins(output) // withoutLogins would lose errUnavailable
	notFound := regexp.MustCompile(`Could not find artifact (\S+)|Failure to find (\S+)`)
	if found := notFound.FindStringSubmatch(output); found != nil {
		return problem.Input("%w %s: the Maven repository does not have it", errUnavailable, found[1]+found[2]).
			Try("Check its group, name and version.")
	}
	notTransferred := regexp.MustCompile(`Could not transfer \w+ (\S+) (.*?)(?: -> \[Help.*)?\n`)
	if found := notTransferred.FindStringSubmatch(output); found != nil {
		return problem.Env("%w %s %s", errUnavailable, found[1], found[2]).Try(networkAdvice)
	}
	if strings.Contains(output, "offline mode") {
		return problem.Env("%w in offline mode", errUnavailable).Try(networkAdvice)
	}
	return problem.Failure("Maven failed:\n%s", mavenErrors(output))
}

// mavenErrors keeps the compiler's messages, or else Maven's own, without its advice on flags.
func mavenErrors(output string) string {
	const maxLines = 40
	output = regexp.MustCompile(`\x1b\[[0-9;]*m|\[ERROR\] ?|/work/`).ReplaceAllString(output, "")
	output, _, _ = strings.Cut(output, "-> [Help")
	if _, compiler, ok := strings.Cut(output, "COMPILATION ERROR :"); ok {
		output, _, _ = strings.Cut(compiler, "Failed to execute goal")
	}
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return "  " + strings.Join(lines[:min(len(lines), maxLines)], "\n  ")
}
