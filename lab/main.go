// Command lab runs a real Apache Flink cluster wired to a secured Apache Kafka.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"flinklab/lab/internal/cli"
)

func main() {
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// The first signal lets a command clean up; a second one ends it at once.
	context.AfterFunc(ctx, stop)
	return cli.Run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)
}
