//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// earlierCommit is the release whose lab folders, bundles and workshop progress users have.
const earlierCommit = "7cfb0b3acc3417613a6f471330fc9cd8ff30b35c"

// buildEarlier builds that release from the checkout's history, and returns the program's path.
var buildEarlier = sync.OnceValues(func() (string, error) {
	dir, err := os.MkdirTemp(os.Getenv("GOTMPDIR"), "earlier")
	if err != nil {
		return "", err
	}
	source := filepath.Join(dir, "source.tar")
	archive := exec.Command("git", "-C", os.Getenv("REPO"), "archive", "--output", source, earlierCommit)
	if output, err := archive.CombinedOutput(); err != nil {
		return "", fmt.Errorf("this test needs commit %.7s. In a shallow clone, run `git fetch --unshallow`: %w\n%s",
			earlierCommit, err, output)
	}
	build := exec.Command("sh", "-ec", "tar -xf source.tar; go build -buildvcs=false -ldflags='-s -w' -o earlier ./lab")
	build.Dir = dir
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building commit %.7s: %w\n%s", earlierCommit, err, output)
	}
	return filepath.Join(dir, "earlier"), nil
})

// Earlier is Lab with the program of the earlier release.
func (s *sandbox) Earlier(args ...string) string {
	s.t.Helper()
	program, err := buildEarlier()
	s.Check(err)
	return s.Run(program, args...)
}

func TestQuickEarlierLabFolder(t *testing.T) {
	t.Parallel()
	for preset, running := range map[string]bool{"kerberos-ssl": false, "sasl-plain": true} {
		t.Run(preset, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			dir := filepath.Join(s.Home, "mine")
			s.Earlier("up", preset, "--name", "mine")
			s.Earlier("produce", "words", "--partitions", "2", s.Write("words.txt", "one\n二\n"))
			const table = "CREATE TABLE remembered (word STRING) WITH ('connector' = 'kafka', 'topic' = 'words', " +
				"'format' = 'raw', ${kafka})"
			s.Earlier("sql", "-e", table)
			records := s.Earlier("consume", "words", "--envelope")
			options := s.Earlier("connect", "sql")
			client := copyClientSettings(s, dir)
			edit(s, dir)

			if running {
				s.Equal("the topic before lab up", s.Lab("consume", "words", "--envelope"), records)
			} else {
				s.Earlier("down")
			}
			wantAll(t, s.Lab("ls"), "mine")
			s.Lab("up")

			s.Equal("the topic", s.Lab("consume", "words", "--envelope"), records)
			s.Equal("kcat with the earlier login", s.Run("sh", "-ec", client+"kcat -C -t words -p 1 -e -q"), "二\n")
			query := strings.Replace(table, "${kafka}", options+", 'scan.startup.mode' = 'earliest-offset'", 1) +
				"; SELECT word FROM remembered WHERE word = 'one'"
			rows := s.Lab("sql", "-e", query, "--count", "1", "--timeout", "2m")
			s.Equal("Flink with the earlier login", rows, "one\n")
			checkEdits(s, dir)
			checkStart(s, "jobmanager", javaStart{Direct: true, Archive: true})

			s.Lab("export", "-o", "export")
			wantAll(t, s.Run("cat", filepath.Join("export", "statements.sql")), table)
			s.Lab("down")
			s.Gone()
		})
	}
}

// copyClientSettings keeps the passwords, keytab and certificates as a user's own client would.
// It returns the shell lines that point kcat to the copy.
func copyClientSettings(s *sandbox, dir string) string {
	secrets, copied := filepath.Join(dir, "secrets"), filepath.Join(s.Dir, "client")
	s.Check(os.CopyFS(copied, os.DirFS(secrets)))
	s.Write(filepath.Join("client", "kcat.conf"), strings.ReplaceAll(s.Earlier("connect", "kcat"), secrets, copied))
	return strings.ReplaceAll(s.Earlier("connect", "env"), secrets, copied)
}

// edit makes one edit of each kind to a lab's folder.
func edit(s *sandbox, dir string) {
	s.Append(filepath.Join(dir, "taskmanager1", "conf", "config.yaml"), "my.option: edited\n")
	s.Append(filepath.Join(dir, "init.sql"), "CREATE VIEW greeting AS SELECT 'hello' AS word;\n")
	s.Check(os.Remove(filepath.Join(dir, "sql-client", "conf", "log4j-session.properties")))
	s.Check(os.WriteFile(filepath.Join(dir, "jobmanager", "conf", "added.txt"), []byte("added\n"), 0o600))
	s.Earlier("exec", "taskmanager1", "--", "sh", "-c", "echo saved >/data/result.txt")

	path := filepath.Join(dir, "compose.yaml")
	compose, err := os.ReadFile(path)
	s.Check(err)
	const service = "\n  taskmanager1:\n"
	edited := strings.Replace(string(compose), service, service+"    environment: {MINE: composed}\n", 1)
	s.Check(os.WriteFile(path, []byte(edited+"# my note\n"), 0o600))
}

// checkEdits looks for what edit did, from inside the containers where it can.
func checkEdits(s *sandbox, dir string) {
	inside := func(service, line string) string { return s.Lab("exec", service, "--", "sh", "-ec", line) }
	wantAll(s.t, inside("taskmanager1", "cat /opt/flink/conf/config.yaml /data/result.txt; printenv MINE"),
		"my.option: edited\n", "saved\n", "composed\n")
	s.Equal("the added file", inside("jobmanager", "cat /opt/flink/conf/added.txt"), "added\n")
	inside("sql-client", "test ! -e /opt/flink/conf/log4j-session.properties")
	wantAll(s.t, s.Lab("sql", "-e", "SHOW VIEWS"), "greeting")
	wantAll(s.t, s.Run("cat", filepath.Join(dir, "compose.yaml")), "# my note")
}

func TestQuickEarlierWorkshopProgress(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.Earlier("workshop", "start", "first-pipeline", "--dir", "work")
	s.Earlier("produce", "orders", filepath.Join("work", "orders.jsonl"))
	s.Earlier("workshop", "check")
	s.Earlier("workshop", "next")
	s.Earlier("workshop", "hint")
	orders := s.Earlier("consume", "orders")
	const before = "CREATE TABLE orders (id INT) WITH ('connector' = 'datagen');\n"
	attempt := s.Write(filepath.Join("work", "orders.sql"), before)
	s.Earlier("down")

	wantAll(t, s.Lab("workshop", "start"), "Lesson 2 of 7")
	s.Equal("the attendee's file", s.Run("cat", attempt), before)
	s.Equal("the topic", s.Lab("consume", "orders"), orders)
	wantAll(t, s.Lab("workshop", "hint"), "Hint 2 of")
	if got := s.Try("lab", "workshop", "check"); got.Code != 1 {
		t.Errorf("checking the unsolved lesson: %+v", got)
	}
	wantAll(t, s.Lab("workshop", "solve"), "✓ The table")

	// The last page names the lessons that are not passed.
	s.Lab("workshop", "reset", "7")
	wantAll(t, s.Lab("workshop", "next", "--skip"), "Still open: 3, 4, 5, 6, 7.")
	s.Lab("down", "--purge")
	s.Gone()
}
