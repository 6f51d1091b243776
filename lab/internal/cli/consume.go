package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"flinklab/lab/internal/kafka"
	"flinklab/lab/internal/problem"
	"flinklab/lab/internal/progress"
	"flinklab/lab/internal/records"
	"flinklab/lab/internal/wait"
)

const (
	// countTimeout is how long --count waits unless --timeout or --follow is given.
	countTimeout = time.Minute
	// fetchWait is how long the brokers hold a fetch for which they have no records yet.
	fetchWait = 300 * time.Millisecond
	forever   = 100 * 365 * 24 * time.Hour
)

var errEnoughRecords = errors.New("enough records")

// consumer prints a topic.
type consumer struct {
	topic       string
	layout      records.Layout
	count       int
	timeout     time.Duration
	follow      bool
	uncommitted bool

	reader  *kafka.Reader
	out     *bufio.Writer
	printed int
	// unread is why the topic has not been read yet, and nil once it has.
	unread error
}

func newConsumeCommand(env *environment) *cobra.Command {
	c := &consumer{}
	command := &cobra.Command{
		Use:   "consume TOPIC",
		Short: "Print a topic's committed records, one a line",
		Long: "Prints the records of a topic from its start. It stops at the current end, unless\n" +
			"--count, --timeout or --follow makes it wait for more, and for the topic to be created.",
		Example: examples(
			"lab consume alerts",
			"lab consume alerts --count 3 --timeout 30s",
			"lab consume alerts --follow --envelope",
		),
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			c.topic = args[0]
			if err := c.check(command); err != nil {
				return err
			}
			consume := func(client *kafka.Client) error { return c.run(command.Context(), client, env.stdout) }
			return env.withKafka(command, consume)
		},
	}
	flags := command.Flags()
	flags.IntVar(&c.count, "count", 0, "stop after this many records, and exit 1 if they do not come in time")
	flags.DurationVar(&c.timeout, "timeout", 0, "stop after this long (default 1m with --count)")
	flags.BoolVarP(&c.follow, "follow", "f", false, "keep printing new records")
	flags.BoolVar(&c.uncommitted, "uncommitted", false, "also print the records of open and aborted transactions")
	addLayoutFlags(command, &c.layout)
	addNameFlag(command)
	return command
}

func (c *consumer) check(command *cobra.Command) error {
	if command.Flags().Changed("count") && c.count < 1 {
		return problem.Input("--count cannot be %d", c.count).Try("Give 1 or more, or leave it out to read to the end.")
	}
	if command.Flags().Changed("timeout") && c.timeout <= 0 {
		return problem.Input("--timeout cannot be %s", c.timeout).
			Try("Give a time such as 30s, or use --follow to wait without end.")
	}
	if c.count > 0 && c.timeout == 0 && !c.follow {
		c.timeout = countTimeout
	}
	return kafka.Topic{Name: c.topic}.Check()
}

func (c *consumer) waits() bool { return c.follow || c.timeout > 0 }

func (c *consumer) run(ctx context.Context, client *kafka.Client, stdout io.Writer) error {
	options := kafka.ReadOptions{Uncommitted: c.uncommitted, Snapshot: !c.waits(), Wait: fetchWait}
	c.reader = client.NewReader(c.topic, options)
	c.out = bufio.NewWriterSize(stdout, 256<<10)
	c.unread = problem.Env("Kafka did not answer within %s", c.timeout).Try("Allow more time, or look at `lab status`.")
	err := wait.For(ctx, "records", cmp.Or(c.timeout, forever), c.read)
	if c.count > 0 && c.printed == c.count && c.out.Flush() == nil {
		return nil
	}
	if c.reader.BlockedByTransaction() {
		progress.Notice(ctx, "More records wait behind an open transaction, which Flink commits at a checkpoint. "+
			"--uncommitted shows them.")
	}
	_, late := errors.AsType[*wait.Timeout](err)
	switch {
	case !late:
		return err
	case c.unread != nil:
		return c.unread
	case c.count > 0:
		return problem.Failure("got %d of %s from %s in %s", c.printed, records.Amount(c.count), c.topic, c.timeout)
	}
	return nil
}

// read prints records until there is a reason to stop. Only a missing topic is worth another try.
func (c *consumer) read(ctx context.Context) error {
	for {
		caughtUp, err := c.reader.Poll(ctx, c.print)
		if failed := c.out.Flush(); failed != nil {
			return wait.Stop(problem.Env("%w", failed))
		}
		switch {
		case errors.Is(err, kafka.ErrNoTopic) && c.waits():
			if !errors.Is(c.unread, kafka.ErrNoTopic) {
				progress.Notice(ctx, "Waiting for topic %s, which does not exist yet.", c.topic)
			}
			c.unread = err
			return err
		case err != nil:
			return wait.Stop(err)
		case caughtUp && !c.waits():
			return nil
		}
		c.unread = nil
	}
}

func (c *consumer) print(record records.Record) error {
	if _, err := c.out.Write(c.layout.AppendLine(c.out.AvailableBuffer(), &record)); err != nil {
		return err
	}
	c.printed++
	if c.printed == c.count {
		return errEnoughRecords
	}
	return nil
}
