//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// manualPage returns a file of the checkout.
func manualPage(s *sandbox, name string) string {
	s.t.Helper()
	page, err := os.ReadFile(filepath.Join(os.Getenv("REPO"), name))
	s.Check(err)
	return string(page)
}

// blockUnder returns the first code block after a heading.
func blockUnder(s *sandbox, page, heading, language string) string {
	s.t.Helper()
	block := regexp.MustCompile(`(?s)# ` + heading + "\n.*?```" + language + "\n(.*?)```").FindStringSubmatch(page)
	if block == nil {
		s.t.Fatalf("there is no %s block under %q", language, heading)
	}
	return block[1]
}

// Bash runs lines that must all succeed, and returns what they print.
func (s *sandbox) Bash(lines string) string {
	s.t.Helper()
	return s.Run("bash", "-euo", "pipefail", "-c", lines)
}

func TestFullTheManualsFirstPipeline(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	output := s.Bash(blockUnder(s, manualPage(s, "docs/commands.md"), "A first pipeline", "sh"))
	if !strings.HasSuffix(output, "\n{\"id\":2}\n") {
		t.Errorf("the example printed:\n%s", output)
	}
	s.Gone()
}

func TestFullTheReadmeAndTheClientsPage(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	replayTranscript(s, blockUnder(s, manualPage(s, "README.md"), "lab", "console"))
	page := manualPage(s, "docs/clients.md")
	runRecordExamples(s, page)
	runClientExamples(s, page)
}

// replayTranscript runs a transcript's commands, and looks for each line that it shows, ignoring numbers.
// It skips the lines of phases, because lab prints only the slow ones.
func replayTranscript(s *sandbox, transcript string) {
	variable := regexp.MustCompile(`token=\S+|\d+`)
	normalize := func(text string) string { return variable.ReplaceAllString(text, "0") }
	var output string
	for line := range strings.Lines(transcript) {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			output = s.Bash("exec 2>&1; " + strings.TrimPrefix(command, "bin/"))
			continue
		}
		skipped := line == "...\n" || strings.HasPrefix(line, "✓")
		if !skipped && !strings.Contains(normalize(output), normalize(line)) {
			s.t.Errorf("the README shows %q, but lab printed:\n%s", line, output)
		}
	}
}

func runRecordExamples(s *sandbox, page string) {
	s.Write("orders.jsonl", "{\"id\": 1}\n")
	s.Run("gzip", s.Write("customers.csv", "id,city\nc1,Oslo\n"))
	s.Check(os.Chmod(s.Write("simulator", "#!/bin/sh\necho 21.5\n"), 0o755))
	s.Bash(blockUnder(s, page, "Produce", "sh"))
	for topic, want := range map[string]string{
		"orders": "={\"id\": 1}\n", "customers": "=c1,Oslo\n",
		"readings": "=21.5\n", "scores": "alice=42\n", "alerts": "",
	} {
		s.Equal(topic, s.Lab("consume", topic, "-K", "="), want)
	}

	const alerts = "a\nb\nc\n"
	s.Lab("produce", "alerts", s.Write("alerts.txt", alerts))
	rows := regexp.MustCompile("(?m)^\\| `(lab consume alerts.*?)`").FindAllStringSubmatch(page, -1)
	if len(rows) == 0 {
		s.t.Error("there is no table of consume's forms")
	}
	for _, row := range rows {
		s.Equal(row[1], s.Bash(strings.Replace(row[1], "--follow", "--follow --count 3", 1)), alerts)
	}

	envelopes := s.Write("envelopes.jsonl", blockUnder(s, page, "Envelopes", "json"))
	s.Lab("produce", "envelopes", "--envelope", "--partitions", "2", envelopes)
	wantAll(s.t, s.Lab("consume", "envelopes", "--envelope"),
		`"value":{"score":42},"headers":{"source":"web"}`, `"key":"alice","value":null`)

	generated := "\n      topic: generated\n      " + blockUnder(s, page, "Generated records", "yaml")
	scenario := s.Write("generated.yaml", "steps:\n  - produce:"+generated+"  - expect:"+generated)
	s.Lab("run", scenario, "--name", "kerberos")
}

func runClientExamples(s *sandbox, page string) {
	classPath := buildHostClient(s.t)
	s.Run("javac", "-cp", classPath, s.Write("MyClient.java", `class MyClient {
		public static void main(String[] args) throws Exception {
			System.setIn(new java.io.ByteArrayInputStream("read".getBytes()));
			HostClient.main(new String[] {"client.properties", "orders"});
		}
	}`))
	s.Env = []string{"CLASSPATH=" + classPath + string(filepath.ListSeparator) + s.Dir}
	output := s.Bash(blockUnder(s, page, "Your own clients", "sh"))
	wantAll(s.t, output, `topic "scores" with 3 partitions`, "\n{\"id\": 1}\n")
}
