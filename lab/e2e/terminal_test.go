//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
)

// terminal is a program on a real pseudo-terminal.
type terminal struct {
	sandbox *sandbox
	file    *os.File
	mutex   sync.Mutex
	screen  strings.Builder
}

func openTerminal(s *sandbox, command *exec.Cmd) *terminal {
	command.Env = append(command.Env, "TERM=xterm")
	file, err := pty.StartWithSize(command, &pty.Winsize{Rows: 50, Cols: 160})
	s.Check(err)
	t := &terminal{sandbox: s, file: file}
	go func() {
		_, _ = io.Copy(t, file)
		_ = command.Wait()
	}()
	return t
}

func (t *terminal) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.screen.Write(data)
}

// enter types a line, and waits for the answer to show.
func (t *terminal) enter(line, answer string) {
	t.sandbox.t.Helper()
	if line != "" {
		_, err := t.file.WriteString(line + "\r")
		t.sandbox.Check(err)
	}
	t.sandbox.Eventually(answer, 2*time.Minute, func() error {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		if !strings.Contains(t.screen.String(), answer) {
			return fmt.Errorf("the screen shows:\n%s", &t.screen)
		}
		t.screen.Reset()
		return nil
	})
}

// checkSQLClientOnATerminal uses the lab "kerberos", and leaves a client running there.
func checkSQLClientOnATerminal(s *sandbox) {
	s.Lab("produce", "words", s.Write("words.txt", "你好\n"))
	s.Write(".labs/kerberos/init.sql", `CREATE TABLE words (word STRING) WITH ('connector' = 'kafka', 'topic' = 'words',
		'format' = 'raw', 'scan.startup.mode' = 'earliest-offset', ${kafka});
		SET 'sql-client.execution.result-mode' = 'tableau';`)

	command := s.Command("lab", "sql")
	client := openTerminal(s, command)
	client.enter("", "Flink SQL")
	client.enter("SELECT word || '!' FROM words;", "你好!")
	if jobs := s.Lab("sql", "-e", "SHOW JOBS"); !strings.Contains(jobs, "RUNNING") {
		s.t.Fatalf("the query has no job:\n%s", jobs)
	}
	s.Check(command.Process.Signal(syscall.SIGHUP))
	s.Eventually("the query to end with its terminal", time.Minute, func() error {
		if jobs := s.Lab("sql", "-e", "SHOW JOBS"); strings.Contains(jobs, "RUNNING") {
			return fmt.Errorf("jobs:\n%s", jobs)
		}
		return nil
	})

	command = s.Command("docker", "compose", "run", "sql-client")
	command.Dir = filepath.Join(s.Home, "kerberos")
	client = openTerminal(s, command)
	client.enter("", "Flink SQL")
	client.enter("SELECT word || '?' FROM words;", "你好?")
}
