//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// javaStart is how a service's JVM was started. A lab works either way, so nothing else notices a slow start.
type javaStart struct {
	// Direct is false if Flink's own scripts started it.
	Direct bool
	// Archive is true if it has mapped its class-data archive. A JVM silently ignores one that does not match.
	Archive bool
}

func startOf(s *sandbox, service string) javaStart {
	s.t.Helper()
	command := s.Lab("exec", service, "--", "cat", "/proc/1/cmdline")
	memory := s.Lab("exec", service, "--", "cat", "/proc/1/maps")
	return javaStart{
		// Only the launchers pass this file.
		Direct:  strings.HasPrefix(command, "java\x00") && strings.Contains(command, "=/lab/java.security\x00"),
		Archive: regexp.MustCompile(`(?m) /lab/archives/\w+\.jsa$`).MatchString(memory),
	}
}

func checkStart(s *sandbox, service string, want javaStart) {
	s.t.Helper()
	if got := startOf(s, service); got != want {
		s.t.Errorf("%s started with %+v, want %+v", service, got, want)
	}
}

// checkQuickStart checks each kind of JVM in the sandbox's one lab.
func checkQuickStart(s *sandbox) {
	s.t.Helper()
	for _, service := range []string{"jobmanager", "taskmanager1", "sql-client", "kafka1"} {
		checkStart(s, service, javaStart{Direct: true, Archive: true})
	}
}

// checkSlowStartsAreSeen shows that checkQuickStart can fail. It slows two services of the lab "kerberos".
func checkSlowStartsAreSeen(s *sandbox) {
	dir := filepath.Join(s.Home, "kerberos")
	s.Append(filepath.Join(dir, "taskmanager1", "conf", "config.yaml"), "env.log.max: 3\n")
	// The launcher offers the archive, since the jars are the same, but the JVM refuses it under this flag.
	config := filepath.Join(dir, "jobmanager", "conf", "config.yaml")
	text, err := os.ReadFile(config)
	s.Check(err)
	options := regexp.MustCompile(`(?m)^env\.java\.opts\.all: "?`)
	s.Check(os.WriteFile(config, options.ReplaceAll(text, []byte("$0-XX:ObjectAlignmentInBytes=16 ")), 0o600))

	s.Lab("restart", "jobmanager", "taskmanager1")
	checkStart(s, "taskmanager1", javaStart{Direct: false, Archive: false})
	checkStart(s, "jobmanager", javaStart{Direct: true, Archive: false})
}
