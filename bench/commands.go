//go:build linux

package main

import (
	"bytes"
	"fmt"
	"io"
	"time"

	"github.com/creack/pty"
)

const smallLog = "2026-03-01 09:00:00,000 WARN  org.apache.flink.runtime.taskmanager.Task [] - " +
	"Source: orders switched from RUNNING to FAILED\n" +
	"org.apache.kafka.common.KafkaException: Failed to construct kafka consumer\n" +
	"Caused by: java.lang.IllegalArgumentException: Could not find a 'KafkaClient' entry in the JAAS configuration. " +
	"System property 'java.security.auth.login.config' is /tmp/jaas-1.conf\n"

func commands(b *bench) {
	log := b.write("small.log", smallLog)
	for range b.runs {
		b.lab("up", "kerberos")
		b.timeLab("`run basic` on a lab that has just started", "run", "basic", "--name", "kerberos")
		b.timeLab("`run basic` on it again", "run", "basic", "--name", "kerberos")
		b.record("Interactive `sql`, to its prompt", seconds, withLab, b.untilPrompt().Seconds())
		b.timeLab("`status`", "status")
		b.timeLab("`list errors`", "list", "errors")
		b.timeLab("`validate basic`", "validate", "basic")
		b.timeLab("`explain` on a small log", "explain", log)
		b.timeLab("`--help`", "--help")
		b.timeLab("`down`", "down")
		b.purgeLabs()
	}
}

// untilPrompt opens `lab sql` in a terminal, and leaves it once it has prompted.
func (b *bench) untilPrompt() time.Duration {
	if b.err != nil {
		return 0
	}
	command := b.command("timeout", "--foreground", "60", "env", "TERM=xterm", "lab", "sql")
	began := time.Now()
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Rows: 50, Cols: 160})
	b.check(err)
	if err != nil {
		return 0
	}
	defer terminal.Close()
	b.check(readUntil(terminal, "Flink SQL"+"\x1b[0m> ", "Flink SQL> "))
	took := time.Since(began)
	_, err = io.WriteString(terminal, "QUIT;\r")
	b.check(err)
	_, _ = io.Copy(io.Discard, terminal) // a terminal ends with an error
	b.check(command.Wait())
	return took
}

func readUntil(r io.Reader, anyOf ...string) error {
	var seen []byte
	chunk := make([]byte, 4096)
	for {
		n, err := r.Read(chunk)
		seen = append(seen, chunk[:n]...)
		for _, text := range anyOf {
			if bytes.Contains(seen, []byte(text)) {
				return nil
			}
		}
		if err != nil {
			return fmt.Errorf("no prompt in %q: %w", seen, err)
		}
	}
}

// repro takes one sample for each of some errors, so that its median is that of the errors.
func repro(b *bench) {
	var entries []struct{ ID string }
	b.decode(b.lab("list", "errors", "--json"), &entries)
	count := len(entries)
	if b.repros > 0 {
		count = min(count, b.repros)
	}
	for i := range count {
		id := entries[i*len(entries)/count].ID
		b.lab("pull", id)
		b.timeLab("`repro`, each run another error", "repro", id)
	}
}
