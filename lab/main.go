// Command lab runs a real Apache Flink cluster wired to a secured Apache Kafka.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"syscall"
	"time"

	"flinklab/lab/internal/cli"
)

const (
	// exitClosedPipe is what a shell reports for a program that SIGPIPE has ended.
	exitClosedPipe = 141
	// repeatedSignal is how long further signals count as the first one.
	// `timeout` and a closing terminal send two at once.
	repeatedSignal = 500 * time.Millisecond
)

var errClosedPipe = errors.New("nothing reads the output any more")

func main() {
	os.Exit(run())
}

func run() int {
	signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// The first signal lets a command clean up; a later one ends it at once.
	context.AfterFunc(signalled, func() {
		time.AfterFunc(repeatedSignal, func() {
			stop()
			fmt.Fprintln(os.Stderr, "\nCleaning up. Another Ctrl-C quits at once, and leaves the rest undone.")
		})
	})

	// With SIGPIPE caught, a write to a closed pipe returns an error instead of ending the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, cancel := context.WithCancelCause(signalled)
	defer cancel(nil)

	code := cli.Run(ctx, os.Args[1:], os.Stdin, watchPipe(os.Stdout, cancel), watchPipe(os.Stderr, cancel))
	if errors.Is(context.Cause(ctx), errClosedPipe) {
		return exitClosedPipe
	}
	return code
}

// watchedPipe interrupts the command, as Ctrl-C does, once the pipe's reader has left.
type watchedPipe struct {
	file   *os.File
	cancel context.CancelCauseFunc
}

// watchPipe returns a terminal or a regular file as it is.
func watchPipe(file *os.File, cancel context.CancelCauseFunc) io.Writer {
	if info, err := file.Stat(); err != nil || info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) == 0 {
		return file
	}
	return watchedPipe{file, cancel}
}

func (p watchedPipe) Write(data []byte) (int, error) {
	n, err := p.file.Write(data)
	if err != nil {
		p.cancel(errClosedPipe)
	}
	return n, err
}
